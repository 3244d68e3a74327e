/* Every key of the config file, once: its kind, range and default, and the member that it fills. */
#pragma once

#include "config/config.h"

enum setting_kind {
    SETTING_FLAG,       /* bool */
    SETTING_NUMBER,     /* int64_t: the value times `unit` */
    SETTING_TEXT,       /* const char * */
    SETTING_URL,        /* const char *: http or https */
    SETTING_PATH,       /* const char *: absolute, with "~" expanded */
    SETTING_FOLDER,     /* the same, resolved */
    SETTING_CHAT,       /* const char *: a number, quoted or not, or @name */
    SETTING_TIME,       /* struct time_of_day */
    SETTING_TOPIC_TYPE, /* enum topic_type */
    SETTING_ARGV,       /* struct strings */
    SETTING_ROOTS,      /* struct strings of folders, none twice */
    SETTING_GROUP,      /* an object whose keys fill the same struct */
    SETTING_PEERS,      /* struct peers: an array of objects with `keys` */
    SETTING_TOPICS      /* struct topics: an object of objects with `keys` */
};

struct setting {
    const char *key; /* NULL ends a table */
    enum setting_kind kind;
    size_t offset;
    int64_t fallback, min, max; /* as written in the file */
    int64_t unit;
    const struct setting *keys;
};

/* The keys of the top object, which fills a struct config. */
extern const struct setting config_settings[];

/* The member that a setting fills, as an lvalue of that type. */
#define SETTING_IN(record, setting, type) \
    (*(__typeof__(type) *)((char *)(record) + (setting)->offset))

/* Fills in the default of every flag and number. */
void settings_reset(const struct setting *keys, void *record);

/*
 * For a word that is no key of the table: the key that is spelt most like it, or, if none comes
 * close and the word is a key elsewhere, that key's whole path.
 */
const char *settings_meant(struct arena *arena, const struct setting *keys, const char *word);
