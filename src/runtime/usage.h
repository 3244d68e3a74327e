/* How much of a plan is used, as its provider has stated it. Tokens are never turned into this. */
#pragma once

#include "runtime/recipe.h"
#include "runtime/transcript.h"

/* One statement about one window of a plan. */
struct figure {
    const char *name;  /* "5-hour", "weekly", "weekly (Opus)" */
    const char *model; /* NULL unless the window is that model's alone */
    int64_t permille;  /* used */
    int64_t resets_ms; /* 0 if it was not stated */
    int64_t stated_ms;
};

struct figures {
    struct figure *items;
    size_t count;
};

/* Adds one, unless `percent` is no number from 0 up. `minutes` is the window's length, or 0. */
void figures_add(struct arena *arena, struct figures *figures, int64_t minutes, struct json percent,
                 struct figure figure);

/* Why a session's client cannot be asked for figures, from the least to the greatest. */
enum figures_obstacle {
    FIGURES_AVAILABLE,
    FIGURES_TRAFFIC_OFF,
    FIGURES_SANDBOX,
    FIGURES_TOKEN_LOGIN,
    FIGURES_NO_PLAN /* it pays by a key or through a cloud, and so uses none of the plan */
};

/* What a client keeps about its account. */
struct account_file {
    bool has_plan;            /* it is logged in to one */
    bool is_of_another_login; /* it holds the figures of an earlier one, which are left out */
    struct figures figures;   /* all the windows that there are */
};

/* For a client that passes on its provider's figures. */
struct runtime_usage {
    enum figures_obstacle (*obstacle)(const struct recipe *, const struct transcript *);

    /* The latest that a transcript holds. NULL for a client that keeps them by account. */
    struct figures (*in_transcript)(struct arena *, const struct transcript *);

    /* The rest is NULL unless it does. find_file gives NULL if there is none. */
    const char *(*find_file)(struct arena *, const char *root);
    bool (*read_file)(struct arena *, const char *path, struct account_file *, struct error *);
    const char *const *refresh; /* the words that make it fetch new ones, and do nothing else */
};

/* Whether a limit of `limited`, such as "Opus" or "Fable 5", is one of that model. */
bool model_is_covered(const char *limited, const char *model);
