#include "notify/strand.h"

static void follow(struct arena *arena, struct strands *strands, const char *session_id,
                   const struct news *news)
{
    size_t at = 0;
    while (at < strands->count && !text_equal(strands->items[at].session_id, session_id))
        at++;
    if (at == strands->count)
        LIST_ADD(arena, strands, (struct strand){.session_id = session_id});
    struct strand *strand = &strands->items[at];
    /* A stalled goal comes with the error that stalled it, and the error says more. */
    bool adds_little =
        strand->cause && news->kind == NEWS_STOP && strand->cause->ts_ms == news->ts_ms;
    if (news->kind <= NEWS_DEATH && !adds_little)
        strand->cause = news;
    strand->latest = news;
    strand->urgent |= news->urgent;
}

struct strands strands_of(struct db *db, struct arena *arena, struct news_list list)
{
    struct strands strands = {0};
    LIST_EACH (news, list) {
        if (!news->session_id)
            continue;
        follow(arena, &strands, news->session_id, news);
        if (news->kind != NEWS_STOP)
            continue;
        struct strings others = db_strings(
            db, arena,
            SQL("SELECT DISTINCT session_id FROM stops WHERE notice_id = ? AND session_id != ?",
                news_notice_id(arena, json_of(arena, news->data)), news->session_id));
        LIST_EACH (other, others)
            follow(arena, &strands, *other, news);
    }
    return strands;
}
