#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "cli/commands.h"
#include "runtime/jsonl.h"
#include "runtime/timetable.h"
#include "words/failure.h"

#include <stdio.h>

static void put_refusal(struct json_writer *writer, const struct refusal *refusal)
{
    json_put_text(writer, "errorType", refusal->error_type);
    json_put_optional(writer, "httpStatus", refusal->http_status);
    json_put_text(writer, "model", refusal->model);
    json_put_text(writer, "content", refusal->content);
    json_put_optional(writer, "eventAtMs", refusal->event_ms);
    json_put_optional(writer, "resetsAtMs", refusal->resets_ms);
    if (refusal->resets_ms)
        json_put_text(writer, "resetSource", reset_source_names[refusal->reset_source]);
    json_put_text(writer, "remedy", remedy_names[refusal->remedy]);
    json_put_bool(writer, "declined", refusal->declined);
    if (refusal->replayed)
        json_put_bool(writer, "replayed", true);
}

static void print_json(struct arena *arena, const struct transcript *transcript)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "runtime", runtime_names[transcript->runtime]);
    json_put_text(&writer, "sessionId", transcript->session_id);
    json_put_text(&writer, "cwd", transcript->cwd);
    json_put_text(&writer, "state", turn_names[transcript->turn]);
    if (transcript->turn == TURN_MUTE)
        put_refusal(&writer, &transcript->refusal);
    else
        json_put_text(&writer, "model", transcript->model);
    if (transcript->subagent)
        json_put_bool(&writer, "subagent", true);
    json_put_optional(&writer, "skippedLines", transcript->skipped_lines);
    json_close_object(&writer);
    puts(json_finish(arena, &writer));
}

static void row(const char *label, const char *value)
{
    if (value)
        say("%-9s%s", label, value);
}

static const char *remedy_words(const struct refusal *refusal)
{
    static const char *const words[] = {
        [REMEDY_OWNER] = "owner: this one needs you",
        [REMEDY_WAIT] = "wait: it can go on after the reset",
        [REMEDY_RETRY] = "retry: it can be tried again in a few minutes",
    };
    return refusal->replayed   ? "none: this is history copied from another session"
           : refusal->declined ? "none: you cancelled the client's own wait"
                               : words[refusal->remedy];
}

static void print_refusal(const struct context *ctx, const struct refusal *refusal)
{
    struct arena *arena = ctx->arena;
    row("error", refusal->http_status ? text_format(arena, "%s (HTTP %lld)", refusal->error_type,
                                                    (long long)refusal->http_status)
                                      : refusal->error_type);
    row("message", refusal->content);
    if (refusal->event_ms)
        row("stopped", clock_format_local(arena, refusal->event_ms, ctx->now));
    if (refusal->resets_ms)
        row("resets", clock_format_local(arena, refusal->resets_ms, ctx->now));
    else if (refusal->limit != LIMIT_NONE)
        row("resets", "unknown");
    row("remedy", remedy_words(refusal));
}

static void print_text(const struct context *ctx, const struct transcript *transcript)
{
    static const char *const states[] = {
        [TURN_IDLE] = "idle: no turn is open",
        [TURN_WORKING] = "working: a turn is open",
        [TURN_INTERRUPTED] = "interrupted: you stopped its last turn",
        [TURN_MUTE] = "mute: an API error ended its last turn",
    };
    bool mute = transcript->turn == TURN_MUTE;
    row("runtime", runtime_names[transcript->runtime]);
    row(transcript->subagent ? "subagent" : "session", transcript->session_id);
    row("folder", transcript->cwd);
    row("model", mute ? transcript->refusal.model : transcript->model);
    struct trouble stop = trouble_from_error(&transcript->refusal);
    int64_t run_ms = timetable_next(transcript, NULL, ctx->now);
    row("state", mute && stop_of(stop.type)
                     ? text_format(ctx->arena, "mute: it %s", error_words(ctx, &stop, ONE))
                     : states[transcript->turn]);
    if (run_ms)
        row("next run", clock_format_local(ctx->arena, run_ms, ctx->now));
    if (mute)
        print_refusal(ctx, &transcript->refusal);
    if (transcript->skipped_lines)
        say("%-9s%lld %s, broken or too large", "skipped", (long long)transcript->skipped_lines,
            transcript->skipped_lines == 1 ? "line" : "lines");
}

static bool read_any(struct arena *arena, const char *path, struct transcript *transcript,
                     struct error *err)
{
    const char *absolute = path_absolute(arena, path);
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        if (!runtime_of(id)->format && runtime_of(id)->can_read(absolute))
            return runtime_of(id)->read(arena, absolute, transcript, NULL, err);
    }
    return transcript_read(arena, path, transcript, NULL, err);
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *path = args->words.items[0];
    struct transcript transcript = {0};
    if (!read_any(ctx->arena, path, &transcript, err)) {
        err->status = err->cause ? EX_NOINPUT : err->status;
        return false;
    }
    if (!transcript.session_id && !transcript.line_ms)
        return fail(err, EX_DATAERR, "%s: holds no whole line of a conversation", path);
    if (option_value(args, "json"))
        print_json(ctx->arena, &transcript);
    else
        print_text(ctx, &transcript);
    return true;
}

const struct command command_inspect = {
    .name = "inspect",
    .synopsis = "FILE",
    .summary = "say what one transcript shows",
    .help =
        "Reads a Claude Code transcript, a Codex rollout or an opencode session, and prints the\n"
        "verdict that a sweep would use: working, idle, interrupted or mute, with the error,\n"
        "its reset and the remedy. It needs no config or state, and changes nothing.\n"
        "\n"
        "Examples:\n"
        "  rouse inspect ~/.claude/projects/-home-me-api/3f2a9c1e-*.jsonl\n"
        "  rouse inspect rollout.jsonl --json\n"
        "  rouse inspect ~/.local/share/opencode/opencode.db#SESSION_ID\n",
    .options = (const struct option_spec[]){{"json", NULL, "print the verdict as JSON"}, {0}},
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
