#include "session/finish.h"

#include "base/clock.h"

#include <ctype.h>
#include <string.h>

static const struct field left_fields[] = {
    RECORD_FIELD(struct work_left, todos, &todos_shape),
    FIELD(struct work_left, announced),
};
static const struct shape left_shape = SHAPE(struct work_left, left_fields);

static const struct field fields[] = {
    FIELD(struct finish, session_id),
    RECORD_FIELD(struct finish, work, &work_shape),
    FIELD(struct finish, asks),
    FIELD(struct finish, noted_ms),
    FIELD(struct finish, seq),
    FIELD(struct finish, untold),
    FIELD(struct finish, told_ms),
    FIELD(struct finish, times),
    FIELD(struct finish, resumed),
    FIELD(struct finish, hushed_ms),
    RECORD_FIELD(struct finish, undone, &left_shape),
    FIELD(struct finish, unfinished),
};
const struct table finish_table = {"finishes", SHAPE(struct finish, fields)};

const struct finish *finish_load(struct db *db, struct arena *arena, const char *session_id)
{
    return table_find(db, arena, &finish_table, SQL("WHERE session_id = ?", session_id));
}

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

static bool has_leave_asked(const char *line)
{
    for (const char *at = line; *at; at += strcspn(at, ".!")) {
        at += strspn(at, ".!");
        if (sentence_asks_leave(at))
            return true;
    }
    return false;
}

/*
 * Emphasis or a bracket may close after the mark. A quote or a backtick makes it somebody else's.
 */
static bool line_asks(struct arena *arena, const char *line)
{
    if (has_leave_asked(line))
        return true;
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
    bool is_bulleted = text_starts(line, "- ") || text_starts(line, "* ");
    bool is_numbered =
        label > 0 && (text_starts(line + label, ". ") || text_starts(line + label, ") "));
    return !*line || is_bulleted || is_numbered || text_starts(line, "Let me know");
}

static bool is_fence(const char *line)
{
    line += strspn(line, " \t");
    return text_starts(line, "```") || text_starts(line, "~~~");
}

static bool is_indented_code(const char *line)
{
    return (text_starts(line, "    ") || *line == '\t') && !may_follow_question(line);
}

/* As in "Shall I run this?" and then the command. */
static bool asks_leave_for_block(struct strings lines, size_t closing)
{
    size_t opening = closing;
    while (opening > 0 && !is_fence(lines.items[--opening]))
        continue;
    return opening > 0 && has_leave_asked(lines.items[opening - 1]);
}

/* Only the end of a long reply is kept, so its fences cannot be counted: one with a tag opens. */
static bool is_in_open_block(struct strings lines, size_t at)
{
    while (at > 0 && !is_fence(lines.items[at]))
        at--;
    const char *fence = lines.items[at];
    return is_fence(fence) && fence[strspn(fence, " \t\r`~")];
}

static bool lines_ask(struct arena *arena, struct strings lines)
{
    for (size_t at = lines.count; at-- > 0;) {
        const char *line = lines.items[at];
        if (is_fence(line))
            return asks_leave_for_block(lines, at);
        if (!is_indented_code(line) && line_asks(arena, line))
            return !is_in_open_block(lines, at);
        if (!may_follow_question(line))
            return false;
    }
    return false;
}

bool ends_on_question(const char *reply)
{
    struct arena scratch = {0};
    bool asks = lines_ask(&scratch, text_split(&scratch, reply, '\n'));
    arena_free(&scratch);
    return asks;
}

int64_t work_length_ms(const struct work *work)
{
    return work->began_ms && work->ended_ms > work->began_ms ? work->ended_ms - work->began_ms : 0;
}

bool work_is_slight(const struct work *work, const struct config *config)
{
    return !work->woken && work_length_ms(work) < config->notices.finished_ms;
}

bool work_is_unjudged(const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    return transcript->work.ended_ms ? transcript->work.ended_ms != session->judged_ms
                                     : transcript->turn == TURN_WORKING;
}

static bool is_said(struct db *db, const struct transcript *transcript)
{
    return transcript->work.woken &&
           db_int(db, SQL("SELECT 1 FROM instructions WHERE token = ?", transcript->token));
}

/* It has arranged to be prompted again. */
static bool will_go_on(const struct transcript *transcript)
{
    bool awaits_command = transcript->background_tasks.count > 0 && transcript->background_ms;
    return awaits_command || transcript->wakeup_ms > transcript->work.ended_ms;
}

struct work_left work_left_by(struct db *db, const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    const struct work *work = &transcript->work;
    struct work_left left = {.announced = work->announces};
    if ((!left.announced && !transcript->todos.open) || !work->ended_ms || will_go_on(transcript) ||
        ends_on_question(work->last_reply))
        return (struct work_left){0};
    /* A list from before the owner's last word may be one that they have set aside. */
    int64_t asked_ms = is_said(db, transcript) ? work->began_ms : transcript->prompt_ms;
    if (transcript->todos.open && transcript->todos.written_ms >= later_of(asked_ms, 1))
        left.todos = transcript->todos;
    return left;
}

bool finish_needs_owner(const struct finish *finish)
{
    return finish->asks || finish->unfinished;
}

bool finish_can_be_continued(const struct finish *finish, const struct session *session)
{
    return finish->unfinished && session->alive && !session->reach.live.prompt.kind;
}

struct finish *finish_of(const struct context *ctx, struct arena *arena,
                         const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    const struct finish *last = finish_load(ctx->db, arena, session->id);
    struct finish finish = {.session_id = session->id,
                            .work = transcript->work,
                            .asks = !session->job && ends_on_question(transcript->work.last_reply),
                            .undone = work_left_by(ctx->db, session),
                            .noted_ms = ctx->now};
    finish.unfinished = !session->job && (finish.undone.todos.open || finish.undone.announced);
    bool same_work = last && last->work.began_ms == finish.work.began_ms;
    if (same_work && transcript->prompt_ms >= last->work.ended_ms) {
        finish.work.began_ms = transcript->prompt_ms;
        finish.work.woken = false;
    } else if (same_work) {
        finish.told_ms = last->told_ms;
        finish.times = last->times;
    }
    finish.resumed = finish.work.woken && !is_said(ctx->db, transcript);
    return finish_needs_owner(&finish) || !work_is_slight(&finish.work, &ctx->config)
               ? arena_copy(arena, &finish, sizeof finish)
               : NULL;
}

void finish_record(const struct context *ctx, struct arena *arena, const struct session *session,
                   struct finish *finish)
{
    finish->seq =
        event_write(ctx->db, ctx->now, EV_FINISHED,
                    keys_join(arena, session_keys(arena, session),
                              KEYS(KEY("worked_ms", value_optional(work_length_ms(&finish->work))),
                                   KEY("woken", value_bool(finish->work.woken)),
                                   KEY("question", value_bool(finish->asks)),
                                   KEY("unfinished", value_bool(finish->unfinished)))));
    table_save(ctx->db, &finish_table, finish);
}

bool finish_was_seen(const struct finish *finish, const struct session *session)
{
    bool closed = session->death == DEATH_REPLACED || session->death == DEATH_OPERATOR ||
                  (session->death == DEATH_ENDED && session->loss.by_owner);
    return closed || session->transcript.prompt_ms > finish->work.ended_ms ||
           session_is_stopped_by_owner(session);
}

bool finish_awaits_owner(const struct finish *finish, const struct session *session)
{
    return finish_needs_owner(finish) && session->personality &&
           !finish_was_seen(finish, session) &&
           session->transcript.work.ended_ms == finish->work.ended_ms;
}
