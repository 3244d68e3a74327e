/*
 * A struct described once, field by field, so that one piece of code stores it, loads it and
 * tells whether it changed. store/db.h maps a record to a row; here it maps to JSON.
 */
#pragma once

#include "base/json.h"

#include <stddef.h>

enum field_type {
    FIELD_INT,     /* int64_t */
    FIELD_BOOL,    /* bool */
    FIELD_TEXT,    /* const char *, NULL for absent */
    FIELD_ENUM,    /* an enum, kept by name; a name that is not known loads as 0 */
    FIELD_STRINGS, /* struct strings */
    FIELD_RECORD   /* another described struct, kept as JSON */
};

struct field {
    const char *name;
    size_t offset;
    enum field_type type;
    const char *const *names;  /* FIELD_ENUM */
    const struct shape *shape; /* FIELD_RECORD */
};

struct shape {
    size_t size;
    const struct field *fields;
    size_t count;
};

/* The field's type follows from the member's, so the two cannot disagree. */
#define FIELD_AS(name, owner, member)                                                            \
    {                                                                                            \
        name, offsetof(owner, member),                                                         \
            _Generic(((owner *)0)->member, int64_t: FIELD_INT, bool: FIELD_BOOL,               \
                     const char *: FIELD_TEXT, struct strings: FIELD_STRINGS), NULL, NULL \
    }
#define FIELD(owner, member) FIELD_AS(#member, owner, member)
#define ENUM_FIELD_AS(name, owner, member, names)              \
    {                                                          \
        name, offsetof(owner, member), FIELD_ENUM, names, NULL \
    }
#define ENUM_FIELD(owner, member, names) ENUM_FIELD_AS(#member, owner, member, names)
#define RECORD_FIELD(owner, member, shape)                          \
    {                                                               \
#member, offsetof(owner, member), FIELD_RECORD, NULL, shape \
    }
#define SHAPE(owner, fields)                    \
    {                                           \
        sizeof(owner), fields, COUNT_OF(fields) \
    }

/* The member that a field describes, as an lvalue of that type. */
#define FIELD_IN(record, field, type) (*(__typeof__(type) *)((char *)(record) + (field)->offset))

/* Zero fields are left out. */
char *record_encode(struct arena *arena, const struct shape *shape, const void *record);

/* Fields that the text lacks become zero, and keys that the shape lacks are passed over. */
void record_decode(struct arena *arena, const struct shape *shape, const char *json, void *record);

/* Copies all that the record points to into the arena. */
void record_own(struct arena *arena, const struct shape *shape, void *record);

bool record_equal(const struct shape *shape, const void *a, const void *b);

/* One FIELD_STRINGS or FIELD_RECORD member to and from JSON of its own. */
char *field_encode(struct arena *arena, const struct field *field, const void *record);
void field_decode(struct arena *arena, const struct field *field, struct json value, void *record);

void field_set_enum(const struct field *field, const char *name, void *record);
