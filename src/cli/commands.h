/* Every command. Each is defined in the file of this folder that has its name or its subject. */
#pragma once

#include "cli/command.h"
#include "lever/lever.h"
#include "session/session.h"

extern const struct command command_setup, command_watch, command_unwatch, command_arm,
    command_disarm, command_pair, command_schedule, command_hook, command_doctor, command_uninstall;

extern const struct command command_scan, command_status, command_notices, command_why,
    command_summary, command_usage, command_log, command_inspect, command_serve;

extern const struct command command_answer, command_say, command_new;
extern const struct command command_queue, command_restore, command_stop, command_wake,
    command_goal, command_shed, command_migrate, command_mute, command_wait, command_outbox,
    command_notify_test;

extern const struct command command_tick, command_sweep, command_resume_tick,
    command_notices_report;

/* Runs the notify-flush program, so that rouse itself needs no libcurl. */
extern const struct command command_notify_flush;

/* What a new tmux window runs to become a resumed client. It is not for people. */
extern const struct command command_launcher;

/* Likewise what a client runs as its hook, and what a shell runs to complete a word. */
extern const struct command command_hook_wait, command_complete;

struct commands {
    const struct command **items;
    size_t count;
};

/* Those of `rouse help --all`. */
struct commands commands_listed(struct arena *arena);

/* NULL if there is none. */
const struct command *command_named(const char *name);

/* Every session of the last day, watched or not, the latest first. It writes nothing. */
bool survey_sessions(const struct context *ctx, struct sessions *sessions, struct error *err);

/* steer.c: opens the state, pulls the lever and prints its reply. */
bool give_order(struct context *ctx, struct order order, struct error *err);

/* show.c: a session's state in a word, what rouse cannot do, and `rouse queue` with no verb. */
struct cell state_cell(const struct session *session);
void print_shortfalls(const struct context *ctx, struct sessions sessions);
bool show_queue(struct context *ctx, const struct arguments *args, struct error *err);

/* The whole of the rouse program. */
int rouse_main(int argc, char **argv);
