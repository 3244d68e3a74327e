/* Which key has a meaning in a client, by its defaults and its owner's settings. */
#pragma once

#include "runtime/runtime.h"

/* What rouse wants a key for. */
enum key_use {
    KEY_SUBMIT,    /* send the composer's text */
    KEY_STASH,     /* put a draft aside */
    KEY_INTERRUPT, /* end the open turn */
    KEY_STOP_AGENTS,
    KEY_SPACE,
    KEY_ERASE,
    /* In a dialog. */
    KEY_CANCEL,
    KEY_ACCEPT,
    KEY_SEND_TEXT, /* what a field holds */
    KEY_OPEN_FIELD,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_COUNT
};

/* Strokes are tmux's names for keys, with spaces between those of a chord: "C-x Enter". */
struct keyboard {
    const char *strokes[KEY_COUNT]; /* NULL if no key is known to have that meaning */
    bool digits;                    /* each picks the option with that number */
    bool unknown;                   /* the settings could not be read, so there is none of those */
    const char *settings;           /* what the owner calls them */
};

struct binding {
    const char *context, *strokes;
    const char *action; /* NULL takes the key's meaning away */
    bool standard;      /* the client comes with it */
};

struct bindings {
    struct binding *items;
    size_t count;
};

/* `actions` and `contexts` are patterns, as name_matches takes them. */
struct key_rule {
    enum key_use key;
    const char *contexts; /* those in which a binding could get the key */
    const char *actions;  /* any key that is bound to one of these will do */
    const char *strokes;  /* or else only this one, unless the owner has bound it */
};

/* A client's defaults for the keys that matter to its rules. Each array ends with {0}. */
struct keymap {
    const char *settings;
    const struct binding *standard;
    const struct key_rule *rules;
    const char *digit_contexts;
};

/* From a key as settings write it, such as "control+x return", where `joint` is the '+'. */
const char *keys_strokes(struct arena *arena, const char *written, char joint);

struct bindings bindings_standard(struct arena *arena, const struct keymap *map);

/* Adds one of the owner's. It counts as standard if it only repeats a default. */
void bindings_add(struct arena *arena, const struct keymap *map, struct bindings *bindings,
                  struct binding binding);

void bindings_drop_action(struct bindings *bindings, const char *action);

/* Pure. NULL `bindings` are unknown. */
struct keyboard keys_choose(struct arena *arena, const struct keymap *map,
                            const struct bindings *bindings);

/* For a session that only these keys can reach, and whose dialogs are answered by number. */
struct gaps keys_gaps(const struct keyboard *keys);

/* Why a dialog cannot be answered by its numbers; NULL if it can. */
const char *keys_digit_obstacle(struct arena *arena, const struct keyboard *keys);

/* Each fails with EX_REFUSED, and says why, if there is no such key. */
bool keys_require(const struct keyboard *keys, enum key_use key, struct error *err);
bool keys_press(struct arena *arena, const struct live *live, const struct keyboard *keys,
                enum key_use key, struct error *err);
