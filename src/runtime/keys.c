#include "runtime/keys.h"

#include <ctype.h>
#include <string.h>

/*
 * What every terminal can send. A letter alone might be typed as text, Ctrl+C, D and Z stop a
 * program, and Ctrl+H, I and M are other keys.
 */
#define SENDABLE \
    "Enter Escape Tab S-Tab Down F[1-9] F1[0-2] C-[abefgjklnopqrstuvwxy] M-[a-z] M-Enter"

static const char *key_name(const char *word)
{
    static const struct {
        const char *words, *name;
    } names[] = {{"enter return", "Enter"}, {"escape esc", "Escape"},   {"tab", "Tab"},
                 {"down ↓", "Down"},        {"left ←", "Left"},         {"right →", "Right"},
                 {"backspace", "BSpace"},   {"space spacebar", "Space"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (name_matches(names[i].words, word))
            return names[i].name;
    }
    return word;
}

static const char *stroke_of(struct arena *arena, const char *written, char joint)
{
    struct strings words = text_split(arena, written, joint);
    bool control = false, meta = false, shift = false, other = false;
    if (words.count == 0)
        return written;
    for (size_t i = 0; i + 1 < words.count; i++) {
        if (name_matches("ctrl control", words.items[i]))
            control = true;
        else if (name_matches("alt opt option meta", words.items[i]))
            meta = true;
        else if (text_equal(words.items[i], "shift"))
            shift = true;
        else
            other = true;
    }
    const char *name = key_name(words.items[words.count - 1]);
    if (name_matches("f[0-9]*", name))
        name = text_format(arena, "F%s", name + 1);
    return text_format(arena, "%s%s%s%s%s", other ? "Other-" : "", control ? "C-" : "",
                       meta ? "M-" : "", shift ? "S-" : "", name);
}

const char *keys_strokes(struct arena *arena, const char *written, char joint)
{
    char *lower = text_copy(arena, written);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    struct strings strokes = text_split(arena, lower, ' ');
    LIST_EACH (stroke, strokes)
        *stroke = stroke_of(arena, *stroke, joint);
    return strings_join(arena, strokes, " ");
}

struct bindings bindings_standard(struct arena *arena, const struct keymap *map)
{
    struct bindings bindings = {0};
    for (const struct binding *it = map->standard; it->strokes; it++)
        bindings_add(arena, map, &bindings, *it);
    return bindings;
}

void bindings_add(struct arena *arena, const struct keymap *map, struct bindings *bindings,
                  struct binding binding)
{
    for (const struct binding *it = map->standard; it->strokes; it++)
        binding.standard |= text_equal(it->context, binding.context) &&
                            text_equal(it->strokes, binding.strokes) &&
                            text_equal(it->action, binding.action);
    LIST_ADD(arena, bindings, binding);
}

void bindings_drop_action(struct bindings *bindings, const char *action)
{
    size_t kept = 0;
    LIST_EACH (it, *bindings) {
        if (!text_equal(it->action, action))
            bindings->items[kept++] = *it;
    }
    bindings->count = kept;
}

static bool starts_chord(const char *strokes, const char *chord)
{
    return text_starts(chord, strokes) && chord[strlen(strokes)] == ' ';
}

static bool gets_key(const struct binding *binding, const char *strokes)
{
    bool shares_start =
        starts_chord(strokes, binding->strokes) || starts_chord(binding->strokes, strokes);
    return text_equal(binding->strokes, strokes) || (shares_start && binding->action);
}

static bool has_action(const struct key_rule *rule, const struct binding *binding)
{
    return rule->actions && binding->action && name_matches(rule->actions, binding->action);
}

/* The client settles clashes between its own defaults. No other clash is guessed at. */
static bool is_clear(const struct bindings *bindings, const struct key_rule *rule,
                     const char *strokes, bool standard)
{
    LIST_EACH (other, *bindings) {
        bool agrees = has_action(rule, other) && text_equal(other->strokes, strokes);
        if (name_matches(rule->contexts, other->context) && gets_key(other, strokes) && !agrees &&
            !(standard && other->standard))
            return false;
    }
    return true;
}

static bool is_sendable(struct arena *arena, const char *strokes)
{
    struct strings each = text_split(arena, strokes, ' ');
    LIST_EACH (stroke, each) {
        if (!name_matches(SENDABLE, *stroke))
            return false;
    }
    return each.count > 0;
}

static const char *strokes_for(struct arena *arena, const struct bindings *bindings,
                               const struct key_rule *rule)
{
    if (!rule->actions)
        return is_clear(bindings, rule, rule->strokes, true) ? rule->strokes : NULL;
    const char *shortest = NULL;
    LIST_EACH (it, *bindings) {
        bool serves = has_action(rule, it) && name_matches(rule->contexts, it->context) &&
                      is_sendable(arena, it->strokes) &&
                      is_clear(bindings, rule, it->strokes, it->standard);
        if (serves && (!shortest || (strchr(shortest, ' ') && !strchr(it->strokes, ' '))))
            shortest = it->strokes;
    }
    return shortest;
}

struct keyboard keys_choose(struct arena *arena, const struct keymap *map,
                            const struct bindings *bindings)
{
    struct keyboard keys = {
        .digits = bindings != NULL, .unknown = !bindings, .settings = map->settings};
    for (const struct key_rule *rule = map->rules; bindings && rule->contexts; rule++)
        keys.strokes[rule->key] = strokes_for(arena, bindings, rule);
    for (char digit[] = "1"; keys.digits && *digit <= '9'; (*digit)++)
        keys.digits =
            is_clear(bindings, &(struct key_rule){.contexts = map->digit_contexts}, digit, true);
    return keys;
}

struct gaps keys_gaps(const struct keyboard *keys)
{
    struct gaps gaps = {0};
    if (keys->unknown)
        return gaps_all(gap_about(GAP_KEYS_UNKNOWN, keys->settings));
    if (!keys->strokes[KEY_SUBMIT])
        gaps = gaps_all(gap_about(GAP_NO_SUBMIT_KEY, keys->settings));
    else if (!keys->strokes[KEY_INTERRUPT])
        gaps.interrupt = gap_about(GAP_NO_INTERRUPT_KEY, keys->settings);
    gaps.answer = keys->digits ? gap_of(GAP_NONE) : gap_about(GAP_DIGITS_TAKEN, keys->settings);
    return gaps;
}

#define UNREADABLE "rouse cannot make out its %s, and so presses no key"

const char *keys_digit_obstacle(struct arena *arena, const struct keyboard *keys)
{
    if (keys->unknown)
        return text_format(arena, UNREADABLE, keys->settings);
    return keys->digits
               ? NULL
               : text_format(arena, "its %s gives a digit another meaning", keys->settings);
}

bool keys_require(const struct keyboard *keys, enum key_use key, struct error *err)
{
    static const char *const purposes[KEY_COUNT] = {[KEY_SUBMIT] = "send a prompt",
                                                    [KEY_STASH] = "put a draft aside",
                                                    [KEY_INTERRUPT] = "interrupt",
                                                    [KEY_SPACE] = "type a space",
                                                    [KEY_ERASE] = "erase",
                                                    [KEY_CANCEL] = "close a dialog",
                                                    [KEY_ACCEPT] = "confirm",
                                                    [KEY_SEND_TEXT] = "send a text",
                                                    [KEY_STOP_AGENTS] = "stop its agents",
                                                    [KEY_OPEN_FIELD] = "add a text",
                                                    [KEY_DOWN] = "move down",
                                                    [KEY_LEFT] = "move left",
                                                    [KEY_RIGHT] = "move right"};
    if (keys->unknown)
        return fail(err, EX_REFUSED, UNREADABLE, keys->settings);
    return keys->strokes[key] ||
           fail(err, EX_REFUSED, "its %s leaves rouse no key to %s", keys->settings, purposes[key]);
}

bool keys_press(struct arena *arena, const struct live *live, const struct keyboard *keys,
                enum key_use key, struct error *err)
{
    bool ok = keys_require(keys, key, err);
    struct strings strokes = text_split(arena, keys->strokes[key], ' ');
    LIST_EACH (stroke, strokes)
        ok = ok && pane_press(arena, &live->pane, *stroke, err);
    return ok;
}
