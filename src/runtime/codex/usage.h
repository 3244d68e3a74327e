/* Codex's figures and tokens, which come with each response. */
#pragma once

#include "runtime/reader.h"
#include "runtime/usage.h"

extern const struct runtime_usage codex_usage;

/* Takes in the thread's running totals. */
void codex_count_tokens(struct transcript *transcript, const struct outline *totals);

/* All that has been counted so far belongs to the thread that this one was forked from. */
void codex_disown_tokens(struct transcript *transcript);

/* Whether the open turn began before the thread did, and so is a copy. */
bool codex_turn_is_inherited(const struct transcript *transcript);
