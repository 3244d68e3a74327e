/* What opencode keeps only in memory: when its own wait ends, and whether it still approves all. */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "runtime/remedy.h"

/* A wait of days is shown so roughly that it can outlast what was read of it. */
bool opencode_may_be_waiting(const struct transcript *transcript)
{
    return transcript->retry_ms && (transcript->turn == TURN_WORKING ||
                                    transcript->refusal.resets_ms < clock_ms(CLOCK_REALTIME));
}

static int64_t wait_end(struct arena *arena, const struct target *target, const char *status_line,
                        const char **message)
{
    struct json status;
    struct error unknown;
    if (opencode_port(arena, target->live) &&
        opencode_server_status(arena, target, &status, &unknown)) {
        *message = json_text(arena, json_get(status, "message"));
        return json_epoch(json_get(status, "next"));
    }
    int64_t wait_ms = opencode_wait_in(arena, status_line, message);
    return wait_ms && opencode_shows_session(arena, target, target->view)
               ? clock_ms(CLOCK_REALTIME) + wait_ms
               : 0;
}

void opencode_look(struct arena *arena, const struct target *target, struct transcript *transcript)
{
    struct opencode_screen screen = target->view ? opencode_screen_parse(arena, target->view)
                                                 : (struct opencode_screen){.status = ""};
    if (screen.typed || screen.dialog == OPENCODE_PERMISSION)
        transcript->auto_approves = screen.auto_approves;
    const char *message = NULL;
    int64_t until_ms =
        opencode_may_be_waiting(transcript) ? wait_end(arena, target, screen.status, &message) : 0;
    if (until_ms - transcript->retry_ms <= SHORTEST_WAIT_MS)
        return;
    transcript->turn = TURN_MUTE;
    transcript->refusal = (struct refusal){
        .key = text_format(arena, "wait@%lld", (long long)until_ms),
        .error_type = "rate_limit",
        .model = transcript->model,
        .content = text_clip(arena, secrets_remove_from_error(arena, message), CONTENT_BYTES_MAX),
        .event_ms = transcript->retry_ms,
        .resets_ms = until_ms,
        .limit = LIMIT_MODEL,
        .client_waits = true};
    refusal_judge(&transcript->refusal, NULL);
}
