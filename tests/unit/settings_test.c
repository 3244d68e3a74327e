/* The manual, the man page and the schema say of every config key what the program does with it. */
#include "base/file.h"
#include "base/json.h"
#include "config/settings.h"
#include "support/unit.h"

#include <inttypes.h>
#include <string.h>

static struct arena arena;

static const char *contents(const char *path)
{
    struct error err;
    const char *text = file_read(&arena, path, CONFIG_BYTES_MAX, NULL, &err);
    ck_assert_msg(text, "%s", err.message);
    return text;
}

/* What the table says of a key, as the pages write it; NULL where it has nothing to say. */
static const char *default_of(const struct setting *setting, bool has_defaults)
{
    if (setting->kind == SETTING_FLAG && has_defaults)
        return setting->fallback ? "true" : "false";
    return setting->kind == SETTING_NUMBER && has_defaults
               ? text_format(&arena, "%" PRId64, setting->fallback)
               : NULL;
}

#define PAGE "man/rouse-config.5"

/* The part of a page that tells of the keys of one object. */
static const char *section_about(const char *object)
{
    const char *text = contents(PAGE);
    const char *name = text_format(&arena, "\\fB%s\\fR", object);
    const char *start = strstr(text, name);
    ck_assert_msg(start, "%s has no section about %s", PAGE, object);
    const char *end = strstr(start, "\n.SH ");
    return end ? text_slice(&arena, start, (size_t)(end - start)) : start;
}

static void check_page(const char *text, const struct setting *keys, const char *prefix,
                       bool has_defaults)
{
    for (const struct setting *setting = keys; setting->key; setting++) {
        const char *name = text_format(&arena, "%s%s", prefix, setting->key);
        if (setting->kind == SETTING_GROUP && !text_equal(prefix, "monitoring.")) {
            check_page(text, setting->keys, text_format(&arena, "%s.", name), has_defaults);
        } else if (setting->keys) {
            check_page(section_about(name), setting->keys, "", setting->kind != SETTING_TOPICS);
        } else {
            const char *fallback = default_of(setting, has_defaults);
            const char *entry = text_format(&arena, ".TP\n\\fB%s\\fR", name);
            if (fallback)
                entry = text_format(&arena, "%s (default %s", entry, fallback);
            if (fallback && setting->kind == SETTING_NUMBER)
                entry = text_format(&arena, "%s; %" PRId64 " to %" PRId64, entry, setting->min,
                                    setting->max);
            ck_assert_msg(strstr(text, entry), "%s lacks %s", PAGE, entry);
        }
    }
}

START_TEST(the_man_page_has_every_key_with_its_default_and_range)
{
    check_page(contents(PAGE), config_settings, "", true);
}
END_TEST

static void check_schema(struct json object, const struct setting *keys, bool has_defaults)
{
    struct json properties = json_get(object, "properties");
    int unclaimed = 0;
    JSON_EACH (property, properties)
        unclaimed++;
    for (const struct setting *setting = keys; setting->key; setting++, unclaimed--) {
        /* One description serves for every client. */
        bool is_client = name_index(runtime_names, setting->key) >= 0;
        struct json property = is_client ? json_get(object, "additionalProperties")
                                         : json_get(properties, setting->key);
        unclaimed += is_client;
        struct json_span stated = json_span(json_get(property, "default"));
        const char *fallback = default_of(setting, has_defaults);
        ck_assert_msg(property.document, "the schema lacks %s", setting->key);
        ck_assert_msg(!fallback ||
                          text_equal(text_slice(&arena, stated.start, stated.length), fallback),
                      "the schema's default of %s", setting->key);
        ck_assert_msg(json_int(json_get(property, "minimum"), 0) == setting->min &&
                          json_int(json_get(property, "maximum"), 0) == setting->max,
                      "the schema's range of %s", setting->key);
        if (setting->kind == SETTING_GROUP)
            check_schema(property, setting->keys, has_defaults);
        else if (setting->kind == SETTING_PEERS)
            check_schema(json_get(property, "items"), setting->keys, true);
        else if (setting->kind == SETTING_TOPICS)
            check_schema(json_get(property, "additionalProperties"), setting->keys, false);
    }
    ck_assert_msg(unclaimed == 0, "the schema has a key too many beside %s", keys->key);
}

START_TEST(the_schema_has_the_same_keys_defaults_and_ranges)
{
    check_schema(json_of(&arena, contents("state-schema/config.schema.json")), config_settings,
                 true);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("settings", the_man_page_has_every_key_with_its_default_and_range,
                    the_schema_has_the_same_keys_defaults_and_ranges);
}
