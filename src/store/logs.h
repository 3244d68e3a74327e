/*
 * The three JSONL logs. A log's own last line says how far it has got, so each event is copied
 * exactly once however a run is cut short. A full log is renamed to NAME.jsonl.1, and so on.
 */
#pragma once

#include "store/events.h"

enum { LOG_ROTATE_BYTES = 4 * 1024 * 1024, LOG_GENERATIONS = 4 };

/* Generation 0 is the current file; the oldest is LOG_GENERATIONS - 1. */
char *log_path(struct arena *arena, const char *state_dir, enum log_id log, int generation);

/* The highest seq in any of the logs. */
bool logs_last_seq(const char *state_dir, int64_t *seq, struct error *err);

/* Copies every committed event that its log lacks. No transaction may be open. */
bool logs_catch_up(struct db *db, const char *state_dir, struct error *err);
