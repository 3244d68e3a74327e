/*
 * What Claude Code's open prompt asks. A hook can rewrite a call, and dialogs open in any order, so
 * a permission's text is the dialog's. The transcript says only whose call that is.
 */
#include "runtime/claude/claude.h"

#include "base/file.h"
#include "base/secrets.h"
#include "runtime/dialog_text.h"
#include "runtime/hook.h"

#include <ctype.h>
#include <string.h>

#define MCP_PREFIX "mcp__"

/* How well a dialog fits a call. */
enum fit { FIT_NONE, FIT_IF_REWRITTEN, FIT_ALIKE };

static const char *letters_of(struct arena *arena, const char *text)
{
    char *letters = text_copy(arena, text), *to = letters;
    for (; *text; text++) {
        if (isalnum((unsigned char)*text))
            *to++ = (char)tolower((unsigned char)*text);
    }
    *to = '\0';
    return letters;
}

static const char *first_line(struct arena *arena, const char *text)
{
    return text_slice(arena, text, strcspn(text, "\n"));
}

static const char *file_from(struct arena *arena, const struct asking *call, const char *file)
{
    file = path_expand(arena, file);
    if (*file != '/' && call->folder)
        file = path_join(arena, call->folder, file);
    return *file == '/' ? path_resolve(arena, file) : file;
}

static bool shows_file(struct arena *arena, const struct claude_dialog *dialog,
                       const struct asking *call)
{
    const char *file = first_line(arena, call->text);
    if (!dialog->file)
        return claude_dialog_names(arena, dialog, file);
    return text_equal(menu_drawn(arena, file_from(arena, call, dialog->file)),
                      menu_drawn(arena, file_from(arena, call, file)));
}

static bool spells_call(struct arena *arena, const struct claude_dialog *dialog,
                        const struct asking *call)
{
    const char *text = dialog->described ? text_format(arena, "%s\n%s", call->text,
                                                       text_or(call->reason, "Run shell command"))
                                         : call->text;
    return !dialog->cut && menu_spells(arena, claude_dialog_lines(arena, dialog), text);
}

/* An MCP tool is drawn with all of its arguments, and any other with its first. */
static bool shows_arguments(struct arena *arena, const struct claude_dialog *dialog,
                            const struct asking *call)
{
    const char *shown = letters_of(arena, strings_join(arena, dialog->call, ""));
    if (dialog->cut)
        return text_ends(letters_of(arena, call->text), shown);
    if (call->permit != PERMIT_TOOL)
        return spells_call(arena, dialog, call);
    if (text_starts(call->tool, MCP_PREFIX))
        return text_equal(letters_of(arena, call->text), shown);
    const char *value = strstr(first_line(arena, call->text), ": ");
    value = value ? value + strlen(": ") : "";
    value = letters_of(arena, *value == '/' ? path_resolve(arena, value) : value);
    return *value && strstr(shown, value);
}

/* "mcp__db__run_query" is drawn as "db — Run Query Tool: (MCP)". */
static bool heading_fits(struct arena *arena, const struct claude_dialog *dialog,
                         const struct asking *call)
{
    bool is_mcp = text_starts(call->tool, MCP_PREFIX);
    if (dialog->subagent != call->subagent ||
        text_starts(dialog->heading, "Bash") != (call->permit == PERMIT_COMMAND) ||
        text_ends(dialog->heading, "(MCP)") != is_mcp)
        return false;
    return !is_mcp || text_ends(letters_of(arena, dialog->heading),
                                letters_of(arena, text_format(arena, "%s Tool MCP",
                                                              call->tool + strlen(MCP_PREFIX))));
}

static enum fit fit_of(struct arena *arena, const struct claude_dialog *dialog,
                       const struct asking *call)
{
    if (call->kind != ASKING_PERMISSION || (dialog->heading && !heading_fits(arena, dialog, call)))
        return FIT_NONE;
    /* No other dialog that rouse knows is without dashed rules. */
    bool is_bare_mcp = text_starts(call->tool, MCP_PREFIX) && !*call->text && dialog->heading;
    if (dialog->call.count == 0 && !is_bare_mcp)
        return FIT_NONE;
    if (call->permit == PERMIT_EDIT)
        return !claude_dialog_is_edit(dialog)    ? FIT_NONE
               : shows_file(arena, dialog, call) ? FIT_ALIKE
                                                 : FIT_IF_REWRITTEN;
    if (!text_ends(dialog->question, call->permit == PERMIT_FETCH
                                         ? SQUEEZED("to fetch this content?")
                                         : SQUEEZED("Do you want to proceed?")))
        return FIT_NONE;
    return shows_arguments(arena, dialog, call) ? FIT_ALIKE : FIT_IF_REWRITTEN;
}

/* One agent's edits are asked in order. So are its commands, unless their dialogs queue. */
static bool is_asked_before(const struct claude_dialog *dialog, const struct asking *first,
                            const struct asking *later)
{
    bool is_alone = dialog->heading && !dialog->place;
    return text_equal(first->source, later->source) && first->permit == later->permit &&
           (first->permit == PERMIT_EDIT || (first->permit == PERMIT_COMMAND && is_alone));
}

static struct calls best_fitting(struct arena *arena, const struct claude_dialog *dialog,
                                 struct calls open)
{
    struct calls best = {0};
    enum fit needed = FIT_IF_REWRITTEN;
    LIST_EACH (call, open) {
        enum fit fit = fit_of(arena, dialog, call);
        if (fit > needed)
            best.count = 0;
        if (fit < needed || (best.count > 0 && is_asked_before(dialog, best.items, call)))
            continue;
        needed = fit;
        LIST_ADD(arena, &best, *call);
    }
    return best;
}

static const char *rows_in_sight(struct arena *arena, const struct claude_dialog *dialog,
                                 const struct asking *call)
{
    struct strings lines = {0};
    if (call->permit == PERMIT_EDIT)
        LIST_ADD(arena, &lines, dialog->asks.items[dialog->asks.count - 1] + 1);
    if (dialog->cut)
        LIST_ADD(arena, &lines, OFF_SCREEN);
    /* What marks a text as a secret may be in the part that is out of sight. */
    if (!dialog->cut ||
        text_equal(secrets_remove(arena, call->text, (struct strings){0}), call->text))
        LIST_ADD(arena, &lines, menu_rows_text(arena, claude_dialog_lines(arena, dialog)));
    return strings_join(arena, lines, "\n");
}

/* The call's own text stays only if the dialog spells it: it has the lines as they are unwrapped.
 */
static void take_text(struct arena *arena, const struct claude_dialog *dialog, struct asking *call)
{
    bool is_diff = call->permit == PERMIT_EDIT && dialog->file;
    bool is_redrawn = is_diff || !spells_call(arena, dialog, call);
    if (is_diff) {
        const char *file =
            shows_file(arena, dialog, call) ? first_line(arena, call->text) : dialog->file;
        call->text = claude_dialog_edit(arena, dialog, file_from(arena, call, file));
    } else if (is_redrawn) {
        call->text = rows_in_sight(arena, dialog, call);
        call->whole &= dialog->heading && call->permit != PERMIT_EDIT && !strstr(call->text, "…");
    }
    if (dialog->abridged && is_redrawn && !strstr(call->text, OFF_SCREEN))
        call->text = text_format(arena, "%s\n" OFF_SCREEN, call->text);
    call->whole &= !dialog->abridged || !is_redrawn;
    call->unsandboxed |= call->permit == PERMIT_COMMAND && dialog->heading &&
                         strstr(dialog->heading, "(unsandboxed)");
    call->place = dialog->place;
}

bool claude_shows_call(struct arena *arena, struct screen_rows rows, const struct menu *menu,
                       const struct asking *call)
{
    const char *above = screen_rows_text(arena, rows, 0, menu->top);
    if (menu->labels.count == 0)
        return false;
    if (call->kind == ASKING_PLAN && !call->text)
        return text_ends(above, SQUEEZED("Claude wants to exit plan mode")) &&
               menu_number(arena, menu, CLAUDE_NO_PLAN_YES);
    if (call->kind == ASKING_PLAN)
        return text_ends(above, SQUEEZED("Would you like to proceed?")) &&
               menu_number(arena, menu, CLAUDE_PLAN_YES);
    for (size_t i = 0; i < asking_questions(call); i++) {
        if (text_ends(above, menu_drawn(arena, call->questions[i].text)))
            return true;
    }
    return asking_questions(call) > 0 && menu_number(arena, menu, CLAUDE_SUBMIT);
}

/* The owner's own, such as the model picker, opens after a turn, or lets one go on behind it. */
static bool dialog_holds_work(const struct live *live, const struct transcript *transcript)
{
    if (live->status != LIVE_DIALOG)
        return false;
    bool is_unprompted =
        !live->prompted_ms && transcript->line_ms < process_started_ms(live->process);
    return is_unprompted ||
           (transcript->turn == TURN_WORKING && transcript->asked_ms <= live->status_ms);
}

static bool shows_prompt(const struct live *live, const struct transcript *transcript)
{
    return live->status == LIVE_ASKING || dialog_holds_work(live, transcript);
}

bool claude_may_ask(const struct live *live, const struct transcript *transcript)
{
    return live->hooks.count > 0 || shows_prompt(live, transcript);
}

static bool starts_subagent(const struct asking *call)
{
    return text_equal(call->tool, "Agent") || text_equal(call->tool, "Task");
}

/* What the dialog itself says, for one that is about no call that rouse can find. */
static const char *dialog_text(struct arena *arena, struct screen_rows rows,
                               const struct menu *menu)
{
    struct strings lines = {0};
    size_t top = menu->top;
    while (top > 0 && !claude_is_rule(rows.items[top - 1].text))
        top--;
    for (size_t i = top; i < menu->end; i++) {
        const char *text = rows.items[i].text + strspn(rows.items[i].text, " ");
        if (*text && !text_starts(text, "╌"))
            LIST_ADD(arena, &lines, text);
    }
    return lines.count ? menu_rows_text(arena, lines) : NULL;
}

static void choose_by_screen(struct arena *arena, const struct pane_view *view, struct calls open,
                             struct asking *asking)
{
    struct screen_rows rows = screen_rows(arena, view);
    struct menu menu = menu_find(arena, rows, CLAUDE_POINTER);
    struct claude_dialog dialog = claude_dialog_parse(arena, rows, &menu);
    struct calls shown = best_fitting(arena, &dialog, open);
    LIST_EACH (call, open) {
        if (shown.count == 0 && claude_shows_call(arena, rows, &menu, call))
            LIST_ADD(arena, &shown, *call);
    }
    if (shown.count == 0 && open.count == 1 && open.items[0].kind != ASKING_PERMISSION) {
        *asking = open.items[0];
        asking->obstacle = "rouse does not know this form of the dialog";
        asking->unrecognised = true;
        return;
    }
    *asking = calls_choose(shown);
    if (asking->kind == ASKING_PERMISSION)
        take_text(arena, &dialog, asking);
    if (shown.count == 0)
        asking->text = dialog_text(arena, rows, &menu);
    asking->takes_reason = (asking->kind == ASKING_PLAN && asking->text) ||
                           (asking->kind == ASKING_PERMISSION && asking->permit != PERMIT_FETCH);
}

bool claude_find_asking(struct arena *arena, const struct target *target, struct asking *asking,
                        struct error *err)
{
    struct calls all, open = {0};
    if (target->live->status == LIVE_DIALOG) {
        *asking = (struct asking){.text = target->view ? dialog_text_of(arena, target->view) : NULL,
                                  .since_ms = target->live->status_ms};
        return true;
    }
    if (!claude_open_calls(arena, target, &all, err))
        return false;
    LIST_EACH (call, all) {
        if (!starts_subagent(call) || all.count == 1)
            LIST_ADD(arena, &open, *call);
    }
    if (target->view) {
        struct keyboard keys = claude_keys(arena, target->root);
        choose_by_screen(arena, target->view, open, asking);
        asking->obstacle = text_or(asking->obstacle, keys_digit_obstacle(arena, &keys));
    } else {
        *asking = calls_choose(open);
        asking->whole &= asking->kind != ASKING_PERMISSION;
        asking->obstacle = "it is not in the foreground of a tmux pane";
    }
    asking_set_folder(arena, asking, asking->folder,
                      text_or(target->live->cwd, target->transcript->cwd));
    asking->contended = all.count > 1 || asking->subagent || asking->place;
    asking->since_ms = target->live->status_ms;
    return true;
}

/*
 * The oldest, unless the dialogs have moved on: then the terminal has allowed a call, whose hook
 * learns of that only when the call has ended.
 */
static struct asking choose_hooked(struct calls hooked, const struct asking *shown)
{
    bool has_moved_on = shown->place > 1 && shown->call && !shown->twin;
    struct asking chosen = has_moved_on ? *shown : hooked.items[0];
    LIST_EACH (prompt, hooked) {
        if (has_moved_on && text_equal(prompt->call, shown->call))
            chosen = *prompt;
    }
    chosen.contended |= hooked.count > 1 || shown->place;
    return chosen;
}

/*
 * A prompt has one id, whether it is read from its hook or from its dialog. A subagent's dialog may
 * open long after its hook has begun. Twins differ only in their hooks.
 */
static void seal(struct arena *arena, const struct live *live, struct asking *asking)
{
    const char *call = asking->call;
    int64_t since_ms = asking->since_ms;
    if (asking->twin)
        asking->call = text_or(asking->hook, call);
    else if (asking->subagent)
        asking->since_ms = 0;
    asking_seal(arena, asking, live->process.start);
    asking->call = call;
    asking->since_ms = since_ms;
}

bool claude_read_asking(struct arena *arena, const struct target *target, struct asking *asking,
                        struct error *err)
{
    struct calls hooked;
    if (!hooks_read(arena, target->live, &hooked, err))
        return false;
    bool has_dialog = shows_prompt(target->live, target->transcript);
    *asking = (struct asking){0};
    if (has_dialog && (target->view || hooked.count == 0) &&
        !claude_find_asking(arena, target, asking, err))
        return false;
    if (hooked.count > 0)
        *asking = choose_hooked(hooked, asking);
    if (has_dialog || hooked.count > 0)
        seal(arena, target->live, asking);
    return true;
}
