#include "session/finish.h"

#include <ctype.h>
#include <string.h>

static const struct field fields[] = {
    FIELD(struct finish, session_id), RECORD_FIELD(struct finish, work, &work_shape),
    FIELD(struct finish, asks),       FIELD(struct finish, noted_ms),
    FIELD(struct finish, seq),        FIELD(struct finish, untold),
    FIELD(struct finish, told_ms),    FIELD(struct finish, times),
    FIELD(struct finish, resumed),    FIELD(struct finish, hushed_ms),
};
const struct table finish_table = {"finishes", SHAPE(struct finish, fields)};

/* Unlike "Why did it fail?", these are for the owner to answer, whatever follows them. */
static bool sentence_asks_leave(const char *sentence)
{
    static const char *const openers[] = {"Should I ",      "Shall I ",    "Should we ",
                                          "Shall we ",      "Want me to ", "Do you want ",
                                          "Would you like "};
    const char *mark = strchr(sentence, '?'), *stop = strstr(sentence, ". ");
    bool opens = false;
    sentence += strspn(sentence, " \t*_");
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        opens |= text_starts(sentence, openers[i]);
    return opens && mark && (!stop || mark < stop);
}

/*
 * Emphasis or a bracket may close after the mark. A quote or a backtick makes it somebody else's.
 */
static bool line_asks(struct arena *arena, const char *line)
{
    for (const char *at = line; *at; at += strcspn(at, ".!")) {
        at += strspn(at, ".!");
        if (sentence_asks_leave(at))
            return true;
    }
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t\r*_)", line[length - 1]))
        length--;
    line = text_slice(arena, line, length);
    return text_ends(line, "?") || text_ends(line, "？") || text_ends(line, "؟");
}

/* "- x", "2. x", "b) x", "Let me know.", or nothing but blanks. */
static bool may_follow_question(const char *line)
{
    line += strspn(line, " \t\r");
    size_t label = isalpha((unsigned char)*line) ? 1 : strspn(line, "0123456789");
    return !*line || text_starts(line, "- ") || text_starts(line, "* ") ||
           text_starts(line, "Let me know") ||
           (label > 0 && (text_starts(line + label, ". ") || text_starts(line + label, ") ")));
}

bool ends_on_question(const char *reply)
{
    struct arena scratch = {0};
    struct strings lines = text_split(&scratch, reply, '\n');
    size_t left = lines.count;
    while (left > 0 && !line_asks(&scratch, lines.items[left - 1]) &&
           may_follow_question(lines.items[left - 1]))
        left--;
    bool asks = left > 0 && line_asks(&scratch, lines.items[left - 1]);
    arena_free(&scratch);
    return asks;
}

int64_t work_length_ms(const struct work *work)
{
    return work->began_ms && work->ended_ms > work->began_ms ? work->ended_ms - work->began_ms : 0;
}

bool work_is_unjudged(const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    return transcript->work.ended_ms ? transcript->work.ended_ms != session->judged_ms
                                     : transcript->turn == TURN_WORKING;
}

struct finish *finish_of(const struct context *ctx, struct arena *arena,
                         const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    const struct finish *last =
        table_find(ctx->db, arena, &finish_table, SQL("WHERE session_id = ?", session->id));
    struct finish finish = {.session_id = session->id,
                            .work = transcript->work,
                            .asks = !session->job && ends_on_question(transcript->work.last_reply),
                            .noted_ms = ctx->now};
    bool same_work = last && last->work.began_ms == finish.work.began_ms;
    if (same_work && transcript->prompt_ms >= last->work.ended_ms) {
        finish.work.began_ms = transcript->prompt_ms;
        finish.work.woken = false;
    } else if (same_work) {
        finish.told_ms = last->told_ms;
        finish.times = last->times;
    }
    finish.resumed =
        finish.work.woken &&
        !db_int(ctx->db, SQL("SELECT 1 FROM instructions WHERE token = ?", transcript->token));
    bool much =
        finish.work.woken || work_length_ms(&finish.work) >= ctx->config.notices.finished_ms;
    return much ? arena_copy(arena, &finish, sizeof finish) : NULL;
}

void finish_record(const struct context *ctx, struct arena *arena, const struct session *session,
                   struct finish *finish)
{
    finish->seq =
        event_write(ctx->db, ctx->now, EV_FINISHED,
                    keys_join(arena, session_keys(arena, session),
                              KEYS(KEY("worked_ms", value_optional(work_length_ms(&finish->work))),
                                   KEY("woken", value_bool(finish->work.woken)),
                                   KEY("question", value_bool(finish->asks)))));
    table_save(ctx->db, &finish_table, finish);
}

bool finish_was_seen(const struct finish *finish, const struct session *session)
{
    bool closed = session->death == DEATH_REPLACED || session->death == DEATH_OPERATOR ||
                  (session->death == DEATH_ENDED && session->loss.by_owner);
    return closed || session->transcript.prompt_ms > finish->work.ended_ms ||
           session_is_stopped_by_owner(session);
}

bool finish_awaits_answer(const struct finish *finish, const struct session *session)
{
    return finish->asks && session->personality && !finish_was_seen(finish, session) &&
           session->transcript.work.ended_ms == finish->work.ended_ms;
}
