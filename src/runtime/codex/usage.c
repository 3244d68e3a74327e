#include "runtime/codex/usage.h"

#include <string.h>

enum { MODEL_BYTES_MAX = 40, UUID_LENGTH = 36, UUID_VERSION_AT = 14, UUID_TIME_LENGTH = 13 };

static struct figures in_transcript(struct arena *arena, const struct transcript *transcript)
{
    static const char *const keys[] = {"primary", "secondary"};
    const struct read_state *state = &transcript->read_state;
    struct json limits = json_of(arena, state->windows);
    const char *limit = client_text(arena, json_get(limits, "limit_id"), MODEL_BYTES_MAX);
    const char *model = client_text(arena, json_get(limits, "limit_name"), MODEL_BYTES_MAX);
    bool is_of_account = !limit || text_equal(limit, "codex");
    struct figures figures = {0};
    for (size_t i = 0; state->windows_ms && i < COUNT_OF(keys); i++) {
        struct json window = json_get(limits, keys[i]);
        figures_add(arena, &figures, json_int(json_get(window, "window_minutes"), 0),
                    json_get(window, "used_percent"),
                    (struct figure){.name = keys[i],
                                    .model = is_of_account ? NULL : text_or(model, limit),
                                    .resets_ms = json_epoch(json_get(window, "resets_at")),
                                    .stated_ms = state->windows_ms});
    }
    return figures;
}

/* With an API key, responses come with no windows. */
static enum figures_obstacle obstacle(const struct recipe *recipe,
                                      const struct transcript *transcript)
{
    const struct read_state *state = &transcript->read_state;
    (void)recipe;
    return state->total_tokens && !state->windows ? FIGURES_NO_PLAN : FIGURES_AVAILABLE;
}

const struct runtime_usage codex_usage = {.obstacle = obstacle, .in_transcript = in_transcript};

void codex_count_tokens(struct transcript *transcript, const struct outline *totals)
{
    struct tokens *inherited = &transcript->read_state.earlier_tokens;
    int64_t cached = span_count(outline_get(totals, "cached_input_tokens"), 0);
    struct tokens all = {.input = span_count(outline_get(totals, "input_tokens"), 0) - cached,
                         .cached = cached,
                         .output = span_count(outline_get(totals, "output_tokens"), 0)};
    /* A subagent that was given its parent's history starts its own count from nothing. */
    if (tokens_total(all) < tokens_total(*inherited))
        *inherited = (struct tokens){0};
    transcript->tokens = (struct tokens){.input = all.input - inherited->input,
                                         .cached = all.cached - inherited->cached,
                                         .output = all.output - inherited->output};
}

void codex_disown_tokens(struct transcript *transcript)
{
    struct read_state *state = &transcript->read_state;
    state->earlier_tokens = tokens_sum(state->earlier_tokens, transcript->tokens);
    transcript->tokens = (struct tokens){0};
}

static bool starts_with_its_time(const char *id)
{
    return id && strlen(id) == UUID_LENGTH && id[UUID_VERSION_AT] == '7';
}

bool codex_turn_is_inherited(const struct transcript *transcript)
{
    const char *turn = transcript->read_state.turn_id, *thread = transcript->session_id;
    return starts_with_its_time(turn) && starts_with_its_time(thread) &&
           strncmp(turn, thread, UUID_TIME_LENGTH) < 0;
}
