/* Speaking to a live session, always through its server. No key is pressed, so no draft is hurt. */
#include "runtime/opencode/v2/v2.h"

#include "base/clock.h"

#define REFUSAL_WAIT_MS (3 * SECOND_MS)

enum { READ_EVERY_MS = 50 };

struct gaps opencode2_find_gaps(struct arena *arena, const struct target *target)
{
    struct gaps gaps = {0};
    /* Only the service has a marker. */
    if (!target->live->marker && opencode2_is_closed(arena, target->live->process))
        return gaps_all(gap_of(GAP_NO_CONTROL_SOCKET));
    if (target->live->contested)
        gaps.prompt = gaps.interrupt = gap_of(GAP_CONTESTED);
    return gaps;
}

static enum blocker prompt_blocker(const struct target *target, bool active)
{
    const struct transcript *transcript = target->transcript;
    /* A service that has just started is about to go on with it, and a prompt would be a second. */
    bool is_claimed = target->live->status != LIVE_IDLE &&
                      (transcript->turn == TURN_WORKING || transcript->retry_ms);
    if (active || is_claimed)
        return BLOCKER_BUSY;
    return transcript->queued_token ? BLOCKER_PENDING : BLOCKER_NONE;
}

bool opencode2_choose_route(struct arena *arena, const struct target *target, enum input input,
                            struct route_choice *choice, struct error *err)
{
    bool active;
    *choice = (struct route_choice){ROUTE_NONE, BLOCKER_UNREACHABLE};
    if (target->live->job || target->live->contested ||
        (input != INPUT_PROMPT && input != INPUT_INTERRUPT))
        return true;
    if (!opencode2_is_active(arena, target->live->process, target->live->session_id, &active, err))
        return false;
    *choice = (struct route_choice){ROUTE_SOCKET, BLOCKER_NONE};
    if (input == INPUT_PROMPT)
        choice->blocker = prompt_blocker(target, active);
    else if (target->transcript->retry_ms > clock_ms(CLOCK_REALTIME))
        choice->blocker = BLOCKER_BUSY;
    return true;
}

static bool post(struct arena *arena, const struct target *target, const char *verb,
                 const char *body, struct error *err)
{
    struct opencode_request request = {
        "POST", text_format(arena, "/api/session/%s/%s", target->live->session_id, verb), body};
    struct json ignored;
    return opencode2_request(arena, target->live->process, request, &ignored, err);
}

/*
 * A prompt's id is made from its token, so the server runs none twice. But it would mark the turn
 * as a success at the repeat, even if it had failed; so one that has arrived is not sent again.
 */
bool opencode2_nudge(struct arena *arena, const struct target *target, enum route route,
                     const char *line, struct error *err)
{
    const char *database = opencode_database_of(arena, target),
               *quoted = text_format(arena, "\"%s\"", line);
    const char *token =
        reader_token(&(struct reader){.arena = arena}, (struct json_span){quoted, strlen(quoted)});
    const char *id = token ? text_format(arena, "msg_rouse%s", token) : NULL;
    struct db *db = opencode_open(arena, database, err);
    (void)route;
    if (!db)
        return false;
    bool has_arrived = db_int(db, SQL("SELECT 1 FROM session_message WHERE id = ?1 UNION ALL"
                                      " SELECT 1 FROM session_inbox WHERE id = ?1",
                                      id));
    if (!opencode_close(arena, database, db, err))
        return false;
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    json_put_text(&writer, "id", id);
    json_put_text(&writer, "text", line);
    /* If the owner has begun a turn in this instant, the line waits for its end. */
    json_put_text(&writer, "delivery", "queue");
    json_close_object(&writer);
    const char *body = json_finish(arena, &writer);
    return has_arrived || post(arena, target, "prompt", body, err);
}

bool opencode2_make_way(struct arena *arena, const struct target *target, enum route route,
                        enum input input, struct error *err)
{
    (void)route, (void)input; /* it is only ever an interrupt */
    return post(arena, target, "interrupt", "{}", err);
}

static const char *reply_of(struct arena *arena, const struct asking *asking,
                            const struct answer *answer)
{
    struct json_writer writer = {0};
    json_open_object(&writer, NULL);
    if (asking->kind == ASKING_QUESTION) {
        json_open_object(&writer, "answer");
        for (size_t i = 0; i < asking_questions(asking); i++) {
            const char *key = text_or(asking->questions[i].key, "");
            struct strings labels = answer_labels(arena, asking, answer, i);
            if (asking->questions[i].multiple)
                json_put_strings(&writer, key, labels);
            else
                json_put_text(&writer, key, strings_join(arena, labels, ", "));
        }
        json_close_object(&writer);
    } else {
        json_put_text(&writer, "decision", answer->kind == ANSWER_YES ? "once" : "reject");
        json_put_text(&writer, "message", answer->text);
    }
    json_close_object(&writer);
    return json_finish(arena, &writer);
}

bool opencode2_answer(struct arena *arena, const struct target *target, const struct asking *asking,
                      const struct answer *answer, struct error *err)
{
    struct opencode_request request = {"POST", text_format(arena, "%s/reply", asking->source),
                                       reply_of(arena, asking, answer)};
    struct json ignored;
    if (asking->kind == ASKING_QUESTION && answer->kind == ANSWER_NO)
        request = (struct opencode_request){.method = "DELETE", .route = asking->source};
    if (!opencode2_request(arena, target->live->process, request, &ignored, err))
        return false;
    /* Until a refusal is written, its call looks like one that was allowed and is running. */
    int64_t deadline = deadline_in(REFUSAL_WAIT_MS);
    while (answer->kind == ANSWER_NO && deadline_left(deadline) > 0 &&
           opencode2_read_closure(arena, target->path, asking).how != CLOSING_DENIED)
        clock_sleep(READ_EVERY_MS);
    return true;
}
