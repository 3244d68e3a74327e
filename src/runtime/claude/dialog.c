/*
 * Claude Code's permission dialog: a solid rule, a heading, the call between dashed rules, a
 * question and a menu. A tall one loses its top. In older versions a command or a fetch has no
 * dashed rules, but is indented, with its description below it.
 */
#include "runtime/claude/claude.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BAR "│"
#define DASH "╌"
#define INDENT "   "
#define DIGITS "0123456789"

bool claude_is_rule(const char *row)
{
    return text_starts(row, "─") || text_starts(row, "▔");
}

/* The nearest rule of either kind above that row; rows.count if there is none. */
static size_t rule_above(struct screen_rows rows, size_t below)
{
    for (size_t i = below; i-- > 0;) {
        if (text_starts(rows.items[i].text, DASH) || claude_is_rule(rows.items[i].text))
            return i;
    }
    return rows.count;
}

static bool is_dashed(struct screen_rows rows, size_t row)
{
    return row < rows.count && text_starts(rows.items[row].text, DASH);
}

static struct strings rows_between(struct arena *arena, struct screen_rows rows, size_t first,
                                   size_t end)
{
    struct strings texts = {0};
    for (size_t i = first; i < end; i++) {
        if (*rows.items[i].text)
            LIST_ADD(arena, &texts, rows.items[i].text);
    }
    return texts;
}

static const char *squeezed(struct arena *arena, struct strings rows)
{
    return screen_squeeze(arena, strings_join(arena, rows, ""));
}

/* Takes "2 of 3" off the end of the title, where it stands while dialogs are queued. */
static const char *take_place(struct arena *arena, const char *title, struct claude_dialog *dialog)
{
    for (const char *of = title; (of = strstr(of, " of")); of++) {
        const char *number = of, *rest = of + strlen(" of");
        while (number > title && isdigit((unsigned char)number[-1]))
            number--;
        if (number < of && !rest[strspn(rest, " " DIGITS)]) {
            dialog->place = strtol(number, NULL, 10);
            return text_slice(arena, title, (size_t)(number - title));
        }
    }
    return title;
}

static bool has_bar(const char *row)
{
    return text_starts(row + strspn(row, " "), BAR);
}

/* Without the margin, and the bar that marks a text of several rows. */
static const char *unframed(const char *row)
{
    const char *text = has_bar(row) ? strstr(row, BAR) + strlen(BAR) : row;
    return text + (*text == ' ');
}

/* What stood where that row was wrapped: a row that has room left has lost a space. */
static const char *joint_after(const struct claude_dialog *dialog, const char *row)
{
    return text_width(row, strlen(row)) >= dialog->columns - 1 ? "" : " ";
}

/* An edit's heading ends with its file. */
static const char *file_in(struct arena *arena, const struct claude_dialog *dialog,
                           struct strings heading)
{
    size_t row = heading.count - 1;
    const char *file = unframed(heading.items[row]);
    while (row > 0 && has_bar(heading.items[row]) && has_bar(heading.items[row - 1])) {
        row--;
        file = text_format(arena, "%s%s%s", unframed(heading.items[row]),
                           joint_after(dialog, heading.items[row]), file);
    }
    return claude_dialog_names(arena, dialog, file) ? file : NULL;
}

static void take_heading(struct arena *arena, struct strings heading, struct claude_dialog *dialog)
{
    if (heading.count == 0)
        return;
    heading.items[0] = take_place(arena, heading.items[0], dialog);
    dialog->heading = squeezed(arena, heading);
    dialog->subagent = strstr(heading.items[0], "·") != NULL;
    dialog->file = file_in(arena, dialog, heading);
}

/* Takes an older version's call, if one starts at that row, and returns the row after it. */
static size_t take_indented_call(struct arena *arena, struct screen_rows rows, size_t first,
                                 const struct menu *menu, struct claude_dialog *dialog)
{
    size_t end = first;
    while (end < menu->top && (!*rows.items[end].text || text_starts(rows.items[end].text, INDENT)))
        end++;
    dialog->call = rows_between(arena, rows, first, end);
    dialog->described = dialog->call.count > 0;
    return end;
}

static void take_question(struct arena *arena, struct screen_rows rows, size_t first,
                          const struct menu *menu, struct claude_dialog *dialog)
{
    dialog->asks = rows_between(arena, rows, first, menu->top);
    dialog->question = squeezed(arena, dialog->asks);
    dialog->abridged = strstr(dialog->question, SQUEEZED("The diff")) ||
                       strstr(screen_rows_text(arena, rows, menu->end, rows.count), "One-time");
}

struct claude_dialog claude_dialog_parse(struct arena *arena, struct screen_rows rows,
                                         const struct menu *menu)
{
    struct claude_dialog dialog = {.question = ""};
    size_t bottom = rule_above(rows, menu->top), question = bottom + 1;
    if (menu->labels.count == 0)
        return dialog;
    if (bottom == rows.count) {
        question = take_indented_call(arena, rows, 0, menu, &dialog);
        dialog.cut = dialog.described;
        if (dialog.described)
            take_question(arena, rows, question, menu, &dialog);
        return dialog;
    }
    size_t edge = bottom, heading_end = question;
    dialog.columns = text_width(rows.items[bottom].text, strlen(rows.items[bottom].text));
    if (is_dashed(rows, bottom)) {
        size_t top = heading_end = rule_above(rows, bottom);
        edge = is_dashed(rows, top) ? rule_above(rows, top) : rows.count;
        dialog.cut = !is_dashed(rows, top);
        dialog.call = rows_between(arena, rows, top < rows.count ? top + 1 : 0, bottom);
    } else {
        /* A call with no arguments has no dashed rules. */
        while (heading_end < menu->top && *rows.items[heading_end].text)
            heading_end++;
        if (name_matches("Bashcommand* Fetch Fetch·*",
                         screen_squeeze(arena, rows.items[edge + 1].text)))
            question = take_indented_call(arena, rows, heading_end, menu, &dialog);
    }
    take_question(arena, rows, question, menu, &dialog);
    if (edge < rows.count && !is_dashed(rows, edge))
        take_heading(arena, rows_between(arena, rows, edge + 1, heading_end), &dialog);
    return dialog;
}

#define EDIT_QUESTIONS                                                                   \
    {                                                                                    \
        SQUEEZED("Do you want to make this edit to"), SQUEEZED("Do you want to create"), \
            SQUEEZED("Do you want to overwrite")                                         \
    }

bool claude_dialog_is_edit(const struct claude_dialog *dialog)
{
    const char *const edit_questions[] = EDIT_QUESTIONS;
    for (size_t i = 0; i < COUNT_OF(edit_questions); i++) {
        if (strstr(dialog->question, edit_questions[i]))
            return true;
    }
    return false;
}

bool claude_dialog_names(struct arena *arena, const struct claude_dialog *dialog, const char *file)
{
    const char *name = menu_drawn(arena, path_name(file));
    const char *const edit_questions[] = EDIT_QUESTIONS;
    for (size_t i = 0; i < COUNT_OF(edit_questions); i++) {
        if (text_ends(dialog->question, text_format(arena, "%s%s?", edit_questions[i], name)))
            return true;
    }
    return false;
}

struct strings claude_dialog_lines(struct arena *arena, const struct claude_dialog *dialog)
{
    struct strings lines = {0};
    LIST_EACH (row, dialog->call)
        LIST_ADD(arena, &lines, dialog->described ? *row + strlen(INDENT) : unframed(*row));
    return lines;
}

/* A line of a file. `mark` is '+', '-', a space if it stays, or 0 for a note of the client's. */
struct diff_line {
    char mark;
    const char *text;
};

struct diff {
    struct diff_line *items;
    size_t count;
};

/* A row has a number, and in a diff a mark. The rest of a wrapped line has blanks for the number.
 */
static struct diff diff_of(struct arena *arena, const struct claude_dialog *dialog, bool creates)
{
    struct diff diff = {0};
    size_t gutter = 0;
    LIST_EACH (it, dialog->call) {
        const char *row = *it;
        size_t blanks = strspn(row, " "), digits = strspn(row + blanks, DIGITS);
        bool wrapped = gutter && blanks >= gutter;
        if (!wrapped)
            gutter = digits ? blanks + digits + 1 : 0;
        const char *text = row + strnlen(row, gutter ? gutter : blanks);
        char mark = creates ? '+' : ' ';
        if (gutter && !creates && *text)
            mark = *text++;
        if (!wrapped)
            LIST_ADD(arena, &diff, (struct diff_line){gutter ? mark : '\0', text});
        else if (mark != '\\')
            diff.items[diff.count - 1].text =
                text_format(arena, "%s%s%s", diff.items[diff.count - 1].text,
                            joint_after(dialog, it[-1]), text);
    }
    return diff;
}

static bool is_change(struct diff diff, size_t line)
{
    return line < diff.count && diff.items[line].mark && diff.items[line].mark != ' ';
}

const char *claude_dialog_edit(struct arena *arena, const struct claude_dialog *dialog,
                               const char *path)
{
    bool creates = strstr(dialog->question, SQUEEZED("Do you want to create")) != NULL;
    struct diff diff = diff_of(arena, dialog, creates);
    struct strings lines = STRINGS(arena, path, creates ? "(the whole file)" : NULL);
    for (size_t i = 0; i < diff.count; i++) {
        struct diff_line line = diff.items[i];
        if (!line.mark)
            LIST_ADD(arena, &lines, line.text);
        else if (is_change(diff, i) || is_change(diff, i - 1) || is_change(diff, i + 1))
            LIST_ADD(arena, &lines, text_format(arena, "%c %s", line.mark, line.text));
    }
    return strings_join(arena, lines, "\n");
}

bool claude_dialog_stands(struct arena *arena, const struct claude_dialog *then,
                          const struct claude_dialog *now, bool may_lose_top)
{
    const char *before = squeezed(arena, claude_dialog_lines(arena, then)),
               *after = squeezed(arena, claude_dialog_lines(arena, now));
    bool lost_top = (then->heading && !now->heading) || strlen(after) < strlen(before);
    bool same_heading = !then->heading || !now->heading ||
                        (text_equal(then->heading, now->heading) &&
                         (then->place > 1 ? then->place == now->place : now->place <= 1));
    bool same_call = text_equal(before, after) || (then->cut && text_ends(after, before)) ||
                     (now->cut && *after && text_ends(before, after));
    return text_equal(then->question, now->question) && same_heading && same_call &&
           (may_lose_top || !lost_top);
}
