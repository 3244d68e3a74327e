/*
 * What Codex's open prompt asks: by its daemon's word, or else by the call that its screen shows.
 */
#include "runtime/codex/codex.h"

#include "base/file.h"

#include <string.h>

#define RUN_QUESTION SQUEEZED("Would you like to run the following command?")
#define EDIT_QUESTION SQUEEZED("Would you like to make the following edits?")

enum { ARGUMENTS_DRAWN = 3 };

bool codex_may_ask(const struct live *live, const struct transcript *transcript)
{
    bool approves = !text_ends(transcript->permission_mode, "/never");
    bool in_call = transcript->turn == TURN_WORKING && transcript->tool_running;
    if (live->job || (!live->pane.socket && !live->shared))
        return false;
    bool may_ask_leave = approves && (in_call || live->subagent_paths.count > 0);
    bool may_ask_question =
        transcript->read_state.asks_owner && (in_call || transcript->turn == TURN_IDLE);
    return may_ask_leave || may_ask_question;
}

/* The screen */

/* The last row above the menu that starts so; rows.count if there is none. */
static size_t row_starting(struct arena *arena, struct screen_rows rows, size_t end,
                           const char *squeezed)
{
    for (size_t i = end; i-- > 0;) {
        if (text_starts(screen_squeeze(arena, rows.items[i].text), squeezed))
            return i;
    }
    return rows.count;
}

static struct strings rows_between(struct arena *arena, struct screen_rows rows, size_t first,
                                   size_t end)
{
    struct strings lines = {0};
    for (size_t i = first; i < end; i++) {
        if (*rows.items[i].text)
            LIST_ADD(arena, &lines, rows.items[i].text + strspn(rows.items[i].text, " "));
    }
    return lines;
}

/* A long command is cut at its end, where a note says how many lines are missing. */
struct shown_command {
    struct strings rows; /* none unless the dialog is about a command */
    bool cut;
};

static struct shown_command command_shown(struct arena *arena, struct screen_rows rows,
                                          const struct menu *menu)
{
    size_t heading = row_starting(arena, rows, menu->top, SQUEEZED("Would you like to")),
           first = heading;
    if (heading == rows.count ||
        !text_starts(screen_rows_text(arena, rows, heading, menu->top), RUN_QUESTION))
        return (struct shown_command){0};
    while (first < menu->top && !text_starts(rows.items[first].text, "  $ "))
        first++;
    size_t note = row_starting(arena, rows, menu->top, "[…");
    bool cut = note > first && note < menu->top;
    struct strings lines = rows_between(arena, rows, first, cut ? note : menu->top);
    if (lines.count > 0)
        lines.items[0] += strlen("$ ");
    return (struct shown_command){lines, cut};
}

static bool shows_command(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                          const struct asking *call)
{
    struct shown_command shown = command_shown(arena, rows, menu);
    return shown.rows.count > 0 &&
           (shown.cut ? text_starts(menu_drawn(arena, call->text),
                                    menu_drawn(arena, strings_join(arena, shown.rows, "")))
                      : menu_spells(arena, shown.rows, call->text));
}

static bool shows_patch(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                        const struct asking *call)
{
    size_t heading = row_starting(arena, rows, menu->top, SQUEEZED("Would you like to"));
    return codex_call_has_patch(call) &&
           text_starts(screen_rows_text(arena, rows, heading, menu->top), EDIT_QUESTION);
}

static bool shows_tool(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                       const struct asking *call)
{
    size_t heading = row_starting(arena, rows, menu->top, SQUEEZED("Allow the"));
    return call->tool &&
           strstr(screen_rows_text(arena, rows, heading, menu->top),
                  screen_squeeze(arena, text_format(arena, "MCP server to run tool \"%s\"?",
                                                    menu_drawn(arena, call->tool))));
}

bool codex_shows_call(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                      const struct asking *call)
{
    const char *above = screen_rows_text(arena, rows, 0, menu->top);
    if (menu->labels.count == 0)
        return false;
    for (size_t i = 0; i < asking_questions(call); i++) {
        if (text_ends(above, menu_drawn(arena, call->questions[i].text)))
            return true;
    }
    if (call->kind == ASKING_PLAN)
        return text_ends(above, SQUEEZED("Implement this plan?"));
    return call->kind == ASKING_PERMISSION &&
           (shows_patch(arena, rows, menu, call) ||
            (call->permit == PERMIT_COMMAND && shows_command(arena, rows, menu, call)) ||
            (call->permit == PERMIT_TOOL && shows_tool(arena, rows, menu, call)));
}

static size_t dialog_top(struct screen_rows rows, const struct menu *menu)
{
    size_t top = menu->top;
    while (top > 0 && (!*rows.items[top - 1].text || *rows.items[top - 1].text == ' '))
        top--;
    return top;
}

const char *codex_dialog_text(struct arena *arena, struct screen_rows rows, const struct menu *menu)
{
    size_t top = dialog_top(rows, menu);
    for (size_t i = top; i < menu->top; i++) {
        if (name_matches("Wouldyouliketo* Allowthe*", screen_squeeze(arena, rows.items[i].text)))
            return screen_rows_text(arena, rows, i, menu->top);
    }
    return screen_rows_text(arena, rows, top, menu->top);
}

/* Its first row ends "(+3 -1)", and each of those lines has a number and its mark. */
static bool is_whole_diff(struct arena *arena, struct strings diff)
{
    size_t added = 0, removed = 0;
    LIST_EACH (row, diff) {
        const char *mark = *row + strspn(*row, "0123456789");
        added += mark > *row && text_starts(mark, " +");
        removed += mark > *row && text_starts(mark, " -");
    }
    return diff.count > 0 &&
           text_ends(diff.items[0], text_format(arena, "(+%zu -%zu)", added, removed));
}

/* The diff is the last thing in the conversation, unless it is a subagent's. */
static void take_patch(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                       struct asking *asking)
{
    size_t heading = row_starting(arena, rows, menu->top, SQUEEZED("Would you like to")),
           top = dialog_top(rows, menu);
    bool has_diff = top > 0 && !asking->subagent &&
                    name_matches("•?Edited?* •?Added?* •?Deleted?*", rows.items[top - 1].text);
    struct strings lines =
        has_diff ? rows_between(arena, rows, top - 1, heading) : STRINGS(arena, OFF_SCREEN);
    asking->permit = PERMIT_EDIT;
    asking->whole &= has_diff && is_whole_diff(arena, lines);
    strings_extend(arena, &lines, rows_between(arena, rows, heading + 1, menu->top));
    asking->text = menu_rows_text(arena, lines);
}

/* It draws a tool's first three arguments, and cuts each that is long. */
static void take_arguments(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                           struct asking *asking)
{
    size_t first = row_starting(arena, rows, menu->top, SQUEEZED("Allow the"));
    while (first < menu->top && !text_ends(rows.items[first++].text, "?"))
        continue;
    struct strings lines = rows_between(arena, rows, first, menu->top);
    bool may_have_more = lines.count >= ARGUMENTS_DRAWN;
    if (may_have_more)
        LIST_ADD(arena, &lines, "[… perhaps more, which its screen leaves out …]");
    asking->text = menu_rows_text(arena, lines);
    asking->whole &= !may_have_more && !strstr(asking->text, "...");
}

/* A hook can rewrite a call, so its own text stays only if the dialog spells all of it. */
static void take_text(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                      struct asking *asking)
{
    struct shown_command command = command_shown(arena, rows, menu);
    if (shows_patch(arena, rows, menu, asking)) {
        take_patch(arena, rows, menu, asking);
    } else if (asking->permit == PERMIT_TOOL) {
        take_arguments(arena, rows, menu, asking);
    } else if (command.cut) {
        asking->text = text_format(arena, "%s\n" OFF_SCREEN, menu_rows_text(arena, command.rows));
        asking->whole = false;
    }
}

static bool open_calls(struct arena *arena, const struct target *target, struct calls *calls,
                       struct error *err)
{
    bool ok = codex_add_open_calls(arena, target->path, false, calls, err);
    LIST_EACH (path, target->live->subagent_paths)
        ok = ok && codex_add_open_calls(arena, *path, true, calls, err);
    return ok;
}

/* Codex asks again, and for more, if a command that was allowed then fails in the sandbox. */
static void note_retry(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                       struct asking *asking)
{
    size_t heading = row_starting(arena, rows, menu->top, SQUEEZED("Would you like to"));
    if (!strstr(screen_rows_text(arena, rows, heading, menu->top),
                SQUEEZED("retry without sandbox?")))
        return;
    asking->unsandboxed = true;
    asking->since_ms++;
}

/* Of several patches, those whose first file the dialog names. Old Codex names none there. */
static struct calls by_destination(struct arena *arena, struct screen_rows rows,
                                   const struct menu *menu, struct calls shown)
{
    size_t heading = row_starting(arena, rows, menu->top, SQUEEZED("Would you like to"));
    const char *dialog =
        text_format(arena, "%sDestination:", screen_rows_text(arena, rows, heading, menu->top));
    struct calls named = {0};
    LIST_EACH (call, shown) {
        const char *file = codex_call_has_patch(call) ? strstr(call->text, " File: ") : NULL;
        if (!file)
            return shown;
        file = path_name(text_slice(arena, file, strcspn(file, "\n")) + strlen(" File: "));
        if (strstr(dialog, text_format(arena, "/%sDestination:", menu_drawn(arena, file))))
            LIST_ADD(arena, &named, *call);
    }
    return named.count ? named : shown;
}

bool codex_find_on_screen(struct arena *arena, const struct target *target, struct asking *asking,
                          bool *found, struct error *err)
{
    const struct transcript *transcript = target->transcript;
    struct calls open = {0}, shown = {0};
    *found = false;
    if (!target->view || codex_read_screen(arena, target->view) != SCREEN_DIALOG)
        return true;
    if (!open_calls(arena, target, &open, err))
        return false;
    struct screen_rows rows = screen_rows(arena, target->view);
    struct menu menu = menu_find(arena, rows, CODEX_POINTER);
    LIST_EACH (call, open) {
        if (codex_shows_call(arena, rows, &menu, call))
            LIST_ADD(arena, &shown, *call);
    }
    *found = shown.count > 0 || (transcript->turn == TURN_WORKING && transcript->tool_running);
    /* Its calls run side by side, so their order says nothing, and one's twin would pass for it. */
    *asking = calls_choose(by_destination(arena, rows, &menu, shown));
    if (shown.count == 0) {
        struct strings lines = rows_between(arena, rows, dialog_top(rows, &menu), menu.end);
        asking->text = lines.count ? menu_rows_text(arena, lines) : NULL;
        asking->since_ms = transcript->line_ms;
    } else if (asking->kind == ASKING_PERMISSION) {
        take_text(arena, rows, &menu, asking);
    }
    struct keyboard keys = codex_keys(arena, target);
    asking->obstacle = text_or(asking->obstacle, keys_digit_obstacle(arena, &keys));
    asking->contended = open.count > 1;
    note_retry(arena, rows, &menu, asking);
    return true;
}

/* The daemon */

static bool is_given(struct json value)
{
    return json_type(value) != JSON_ABSENT && json_type(value) != JSON_NULL;
}

/* The request has the command as it will run. The call's shorter form does, if it is the same. */
static void take_command(struct arena *arena, struct json params, struct asking *asking)
{
    const char *command = json_text(arena, json_get(params, "command"));
    bool same =
        command && asking->text &&
        text_ends(command, text_format(arena, "c %s", text_shell_word(arena, asking->text)));
    asking->permit = PERMIT_COMMAND;
    asking->text = same ? asking->text : command;
    asking->whole = command != NULL;
    asking->folder = text_or(json_bytes(arena, json_get(params, "cwd")), asking->folder);
    if (is_given(json_get(params, "networkApprovalContext")) ||
        is_given(json_get(params, "additionalPermissions")))
        asking->obstacle = "it asks for more than to run that command";
}

static void take_changes(struct arena *arena, struct json changes, struct asking *asking)
{
    struct strings files = {0};
    JSON_EACH (change, changes) {
        struct json kind = json_at(change, "kind.type");
        const char *path = text_or(json_text(arena, json_get(change, "path")), ""),
                   *diff = text_or(json_text(arena, json_get(change, "diff")), ""),
                   *moved = json_text(arena, json_at(change, "kind.move_path"));
        if (json_is(kind, "add"))
            LIST_ADD(arena, &files,
                     asking_edit_text(arena, text_format(arena, "%s\n(the whole file)", path), NULL,
                                      diff));
        else if (json_is(kind, "delete"))
            LIST_ADD(arena, &files, text_format(arena, "%s\n(deleted)", path));
        else
            LIST_ADD(arena, &files,
                     text_format(arena, "%s%s%s\n%s", path, moved ? " → " : "", text_or(moved, ""),
                                 diff));
    }
    asking->permit = PERMIT_EDIT;
    asking->text = strings_join(arena, files, "\n");
    if (files.count == 0) {
        asking->whole = false;
        asking->obstacle = "its daemon did not say what the patch changes";
    }
}

static bool is_tool_approval(struct json request)
{
    return json_is(json_get(request, "method"), "mcpServer/elicitation/request") &&
           json_is(json_at(request, "params._meta.codex_approval_kind"), "mcp_tool_call");
}

static struct calls calls_requested(struct arena *arena, struct json request, struct calls open)
{
    const char *message = text_or(json_text(arena, json_at(request, "params.message")), "");
    struct calls meant = {0};
    LIST_EACH (call, open) {
        if (is_tool_approval(request)
                ? strstr(message, text_format(arena, "tool \"%s\"", text_or(call->tool, ""))) !=
                      NULL
                : call->call && json_is(json_at(request, "params.itemId"), call->call))
            LIST_ADD(arena, &meant, *call);
    }
    return meant;
}

static void describe_request(struct arena *arena, const struct codex_pending *pending,
                             struct calls open, struct asking *asking)
{
    struct json request = pending->request;
    struct json method = json_get(request, "method"), params = json_get(request, "params");
    struct calls meant = calls_requested(arena, request, open);
    *asking = meant.count == 1
                  ? meant.items[0]
                  : (struct asking){.text = json_text(arena, json_get(params, "message")),
                                    .obstacle = "its rollout does not say which call it is about",
                                    .call = json_text(arena, json_get(params, "itemId"))};
    asking->since_ms = json_int(json_get(params, "startedAtMs"), asking->since_ms);
    asking->reason = text_or(json_text(arena, json_get(params, "reason")), asking->reason);
    asking->unsandboxed |= text_ends(asking->reason, "retry without sandbox?");
    if (json_is(method, "item/commandExecution/requestApproval")) {
        asking->kind = ASKING_PERMISSION;
        take_command(arena, params, asking);
    } else if (json_is(method, "item/fileChange/requestApproval")) {
        take_changes(arena, pending->changes, asking);
        if (is_given(json_get(params, "grantRoot")))
            asking->obstacle = "it asks for a whole folder, and not for one edit";
    } else if (json_is(method, "item/tool/requestUserInput")) {
        JSON_EACH (question, json_get(params, "questions")) {
            if (json_true(json_get(question, "isSecret")))
                asking->obstacle = "it asks for a secret";
        }
    } else if (is_tool_approval(request)) {
        struct json arguments = json_at(params, "_meta.tool_params");
        asking->whole &= is_given(arguments) || text_equal(asking->text, "{}");
        asking->text = is_given(arguments) ? json_as_written(arena, arguments) : NULL;
    } else {
        asking->kind = ASKING_UNKNOWN;
    }
}

bool codex_find_at_daemon(struct arena *arena, const struct target *target, struct asking *asking,
                          struct codex_pending *pending, struct error *err)
{
    struct calls open = {0};
    if (!codex_daemon_find_pending(arena, target->live, pending, err))
        return false;
    bool subagent = !text_equal(pending->thread, target->live->session_id);
    if (!pending->thread)
        return true;
    if (!codex_add_open_calls(arena, subagent ? pending->path : target->path, subagent, &open, err))
        return false;
    describe_request(arena, pending, open, asking);
    asking->subagent = subagent;
    asking->contended = open.count > 1;
    asking->since_ms = asking->since_ms ? asking->since_ms : target->transcript->line_ms;
    return true;
}

bool codex_plan_window(struct arena *arena, const struct target *target, struct target *window)
{
    const struct transcript *transcript = target->transcript;
    struct pane_view *view = NEW(arena, struct pane_view);
    struct error unseen;
    *window = *target;
    window->live = target->window;
    window->view = view;
    bool has_proposed = transcript->turn == TURN_IDLE && transcript->read_state.asks_owner;
    bool is_recognisable = target->window && transcript->title.text && transcript->cwd;
    if (!has_proposed || !is_recognisable ||
        !pane_look(arena, &target->window->pane, target->window->process, view, &unseen))
        return false;
    /* The window may have gone on to another thread since it was found. */
    return view->in_foreground &&
           codex_titles_window(arena, view->title, transcript->title.text, transcript->cwd);
}

bool codex_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                       struct error *err)
{
    struct codex_pending pending = {0};
    bool found = false;
    if (!(target->live->shared ? codex_find_at_daemon(arena, target, asking, &pending, err)
                               : codex_find_on_screen(arena, target, asking, &found, err)))
        return false;
    struct target window;
    if (!pending.thread && codex_plan_window(arena, target, &window) &&
        !codex_find_on_screen(arena, &window, asking, &found, err))
        return false;
    if (!pending.thread && !found) {
        *asking = (struct asking){0};
        return true;
    }
    asking_set_folder(arena, asking, asking->folder, target->transcript->cwd);
    asking_seal(arena, asking, target->live->process.start);
    return true;
}
