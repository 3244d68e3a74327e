#include "channel/markup.h"
#include "channel/ntfy_place.h"
#include "support/unit.h"

static struct arena arena;

#define ENTITY(type, offset, length) \
    "{\"type\":\"" type "\",\"offset\":" #offset ",\"length\":" #length "}"

START_TEST(marks_are_put_back_where_they_were_typed)
{
    static const struct {
        const char *sent, *entities, *typed;
    } cases[] = {
        {"init.py", ENTITY("italic", 0, 4), "__init__.py"},
        {"😀é ab", ENTITY("code", 4, 1) "," ENTITY("bold", 5, 1), "😀é `a`**b**"},
        {"ab", ENTITY("spoiler", 0, 2) "," ENTITY("strikethrough", 0, 2), "||~~ab~~||"},
        {"é", ENTITY("bold", 0, 1), "**é**"},
        {"run\nmake\n", ENTITY("pre", 4, 5), "run\n```\nmake\n```"},
        {"ls", "{\"type\":\"pre\",\"offset\":0,\"length\":2,\"language\":\"sh\"}",
         "```sh\nls\n```"},
        {"a", "{\"type\":\"text_link\",\"offset\":0,\"length\":1,\"url\":\"x.y\"}", "[a](x.y)"},
        {"/say x.y", ENTITY("bot_command", 0, 4) "," ENTITY("url", 5, 3), "/say x.y"},
        {"😀b", ENTITY("bold", 1, 99) "," ENTITY("code", -1, 2) ",7", "😀**b**"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct json entities = json_of(&arena, text_format(&arena, "[%s]", cases[i].entities));
        ck_assert_str_eq(markup_restore(&arena, cases[i].sent, entities), cases[i].typed);
    }
}

START_TEST(a_phone_finds_neither_loopback_nor_a_name_without_a_domain)
{
    static const char *const cases[][2] = {
        {"http://127.0.0.1:2586/t", "127.0.0.1"},
        {"http://[::1]:80/t", "[::1]"},
        {"http://me:a.b@localhost/t", "localhost"},
        {"http://nas/ntfy.d/t", "nas"},
        {"https://ntfy.sh/t", NULL},
        {"http://192.168.1.4/t", NULL},
        {"http://[fd00::4]/t", NULL},
        {"http://localhost", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct topic topic = {.url = cases[i][0], .reply_topic = "taps"};
        ck_assert_pstr_eq(ntfy_unreachable_host(&arena, topic), cases[i][1]);
    }
}

START_TEST(a_button_holds_no_password)
{
    struct topic topic = {.url = "http://me:pw@nas/t?auth=x", .reply_topic = "taps"};
    ck_assert_str_eq(ntfy_tap_url(&arena, &topic), "http://nas/taps");
    topic.phone_url = "https://me:pw@example.org/ntfy";
    ck_assert_str_eq(ntfy_tap_url(&arena, &topic), "https://example.org/ntfy/taps");
}

Suite *test_suite(void)
{
    return SUITE_OF("services", marks_are_put_back_where_they_were_typed,
                    a_phone_finds_neither_loopback_nor_a_name_without_a_domain,
                    a_button_holds_no_password);
}
