#include "runtime/claude/usage.h"

#include "base/clock.h"
#include "base/file.h"

#define FILE_NAME ".claude.json"

enum { FIVE_HOURS = 5 * 60, WEEK = 7 * 24 * 60, MODEL_BYTES_MAX = 40 };

/* The default root has it beside itself, unless that root is named in CLAUDE_CONFIG_DIR. */
static const char *find_file(struct arena *arena, const char *root)
{
    const char *inside = path_join(arena, root, FILE_NAME);
    const char *beside = path_join(arena, path_home(), FILE_NAME);
    const char *usual_root = path_expand(arena, runtime_default_roots[RUNTIME_CLAUDE]);
    int64_t inside_ms = file_modified_ms(inside);
    if (file_modified_ms(beside) > inside_ms && text_equal(root, path_resolve(arena, usual_root)))
        return beside;
    return inside_ms ? inside : NULL;
}

static int64_t reset_of(struct arena *arena, struct json window)
{
    const char *text = json_text(arena, json_get(window, "resets_at"));
    return text ? clock_parse_iso(text) : 0;
}

static void add_listed(struct arena *arena, struct figures *figures, struct json limit,
                       int64_t stated_ms)
{
    const char *kind = client_text(arena, json_get(limit, "kind"), MODEL_BYTES_MAX);
    const char *model =
        client_text(arena, json_at(limit, "scope.model.display_name"), MODEL_BYTES_MAX);
    int64_t minutes = text_equal(kind, "session")   ? FIVE_HOURS
                      : text_starts(kind, "weekly") ? WEEK
                                                    : 0;
    /* Any other scope is a product's, such as the web app's. */
    if (kind && (model || json_type(json_get(limit, "scope")) != JSON_OBJECT))
        figures_add(arena, figures, minutes, json_get(limit, "percent"),
                    (struct figure){kind, model, 0, reset_of(arena, limit), stated_ms});
}

static struct figures figures_in(struct arena *arena, struct json cache)
{
    static const struct {
        const char *key, *model;
        int64_t minutes;
    } named[] = {{"five_hour", NULL, FIVE_HOURS},
                 {"seven_day", NULL, WEEK},
                 {"seven_day_opus", "Opus", WEEK},
                 {"seven_day_sonnet", "Sonnet", WEEK}};
    struct json reply = json_get(cache, "utilization");
    int64_t stated_ms = json_int(json_get(cache, "fetchedAtMs"), 0);
    struct figures figures = {0};
    if (stated_ms <= 0)
        return figures;
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        struct json window = json_get(reply, named[i].key);
        figures_add(arena, &figures, named[i].minutes, json_get(window, "utilization"),
                    (struct figure){NULL, named[i].model, 0, reset_of(arena, window), stated_ms});
    }
    JSON_EACH (limit, json_get(reply, "limits"))
        add_listed(arena, &figures, limit, stated_ms);
    return figures;
}

/* Most of the file is about projects, and is passed over. */
static bool read_file(struct arena *arena, const char *path, struct account_file *file,
                      struct error *err)
{
    struct json_span all = {0};
    if (!(all.start = file_read(arena, path, JSON_BYTES_MAX, &all.length, err)))
        return false;
    while (all.length > 0 && (unsigned char)all.start[all.length - 1] <= ' ')
        all.length--;
    if (all.length == 0 || all.start[all.length - 1] != '}')
        return fail(err, EX_DATAERR, "%s: not a whole JSON object", path);
    struct json cache = span_parse(arena, span_get(all, "cachedUsageUtilization"));
    struct json_span login = span_get(span_from(all, "oauthAccount"), "accountUuid");
    const char *fetched_for = json_text(arena, json_get(cache, "accountUuid"));
    *file = (struct account_file){.has_plan = span_type(login) == JSON_STRING};
    file->is_of_another_login = file->has_plan && fetched_for && !span_is(login, fetched_for);
    if (!file->is_of_another_login)
        file->figures = figures_in(arena, cache);
    return true;
}

static bool has_variable(const struct recipe *recipe, const char *name)
{
    const char *value = strings_lookup(recipe->variables, name);
    return (value && *value && !text_equal(value, "0")) ||
           strings_contain(recipe->credentials, name) || strings_contain(recipe->unstored, name);
}

static enum figures_obstacle obstacle(const struct recipe *recipe,
                                      const struct transcript *transcript)
{
    static const struct {
        const char *variable;
        enum figures_obstacle obstacle;
    } signs[] = {{"ANTHROPIC_API_KEY", FIGURES_NO_PLAN},
                 {"ANTHROPIC_AUTH_TOKEN", FIGURES_NO_PLAN},
                 {"CLAUDE_CODE_USE_BEDROCK", FIGURES_NO_PLAN},
                 {"CLAUDE_CODE_USE_FOUNDRY", FIGURES_NO_PLAN},
                 {"CLAUDE_CODE_USE_VERTEX", FIGURES_NO_PLAN},
                 {"CLAUDE_CODE_OAUTH_TOKEN", FIGURES_TOKEN_LOGIN},
                 {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", FIGURES_TRAFFIC_OFF}};
    (void)transcript;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (has_variable(recipe, signs[i].variable))
            return signs[i].obstacle;
    }
    return recipe->sandbox ? FIGURES_SANDBOX : FIGURES_AVAILABLE;
}

/* Without the two flags it runs the owner's hooks and MCP servers, and leaves a conversation. */
static const char *const refresh[] = {"--print", "--safe-mode", "--no-session-persistence",
                                      "/usage", NULL};

const struct runtime_usage claude_usage = {
    .obstacle = obstacle, .find_file = find_file, .read_file = read_file, .refresh = refresh};

/* Tokens */

static bool is_copied_from_another(const struct outline *line, const char *session_id)
{
    struct json_span asked_by = outline_get(line, "requestSessionId");
    return span_given(outline_get(line, "forkedFrom")) ||
           (span_given(asked_by) && !span_is(asked_by, text_or(session_id, "")));
}

/* Each block of a response is a line that repeats its usage, and the last one is right. */
void claude_count_tokens(struct reader *reader, const struct outline *line)
{
    struct transcript *transcript = reader->transcript;
    struct read_state *state = &transcript->read_state;
    struct outline spare, usage;
    if (!span_is(outline_get(line, "type"), "assistant") ||
        is_copied_from_another(line, transcript->session_id))
        return;
    const struct outline *message = outline_within(line, "message", &spare);
    /* The counts usually come before all the details. */
    outline_take_start(&usage, outline_get(message, "usage"), SIZE_MAX);
    bool has_counts = span_given(outline_get(&usage, "output_tokens")) &&
                      span_given(outline_get(&usage, "input_tokens")) &&
                      span_given(outline_get(&usage, "cache_creation_input_tokens")) &&
                      span_given(outline_get(&usage, "cache_read_input_tokens"));
    if (!has_counts && !outline_take(&usage, usage.whole))
        return;
    struct json_span id = outline_get(message, "id");
    if (!state->response_id || !span_is(id, state->response_id)) {
        state->response_id = NULL;
        reader_name(reader, &state->response_id, id);
        state->earlier_tokens = transcript->tokens;
    }
    transcript->tokens = tokens_sum(
        state->earlier_tokens,
        (struct tokens){.input = span_count(outline_get(&usage, "input_tokens"), 0) +
                                 span_count(outline_get(&usage, "cache_creation_input_tokens"), 0),
                        .cached = span_count(outline_get(&usage, "cache_read_input_tokens"), 0),
                        .output = span_count(outline_get(&usage, "output_tokens"), 0)});
}
