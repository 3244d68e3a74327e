#include "runtime/opencode/v2/v2.h"

const struct opencode_version opencode_2 = {
    .table = "session_v2",
    .mark = "@2",
    .is_understood = opencode2_is_understood,
    .recent_sessions = opencode2_recent_sessions,
    .measure = opencode2_measure,
    .last_turn_ms = opencode2_last_turn_ms,
    .find_live = opencode2_find_live,
    .session = {.read = opencode2_read,
                .read_reply = opencode2_read_reply,
                .find_exit = opencode2_find_exit,
                .find_gaps = opencode2_find_gaps,
                .may_ask = opencode2_may_ask,
                .read_asking = opencode2_read_asking,
                .answer = opencode2_answer,
                .read_closure = opencode2_read_closure,
                .choose_route = opencode2_choose_route,
                .nudge = opencode2_nudge,
                .make_way = opencode2_make_way,
                .record_recipe = opencode2_record_recipe,
                .plan_start = opencode2_plan_start},
};
