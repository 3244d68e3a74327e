/* The notify-flush program: the flush itself, and what else rouse needs of the network. */
#include "cli/notify_flush.h"

#include "base/clock.h"
#include "base/json.h"
#include "channel/channel.h"
#include "channel/http.h"
#include "channel/services/telegram.h"
#include "chat/listen.h"
#include "chat/listener.h"
#include "chat/waiter.h"
#include "chat/waiting.h"
#include "cli/command.h"
#include "config/proxy.h"
#include "notify/flush.h"
#include "notify/no_room.h"
#include "notify/notify.h"
#include "view/digest.h"

#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define MENU_TIMEOUT_MS (10 * SECOND_MS)

enum { WAIT_MAX_SECONDS = 3600, CODE_MAX_BYTES = 64 };

static bool run_flush(struct context *ctx, const struct arguments *args, struct error *err)
{
    bool listens = !option_value(args, "no-listen"), sends = !option_value(args, "no-send");
    if ((listens && !listen_all(ctx, sends && notify_has_work(ctx), err)) ||
        (sends && !notify_flush(ctx, summary_digest, err)))
        return false;
    /* The two halves are steps of a tick, which starts it when it has done all else. */
    if (listens && sends && waiting_is_due(ctx))
        waiting_start(ctx);
    return true;
}

static void tell_of_no_room(struct context *ctx, const struct arguments *args)
{
    struct error broken; /* the flush itself reports that */
    if (option_value(args, "no-send") || !no_room_is_news(ctx) ||
        !context_extend(ctx, NEEDS_CONFIG, &broken))
        return;
    context_extend(ctx, READS_STATE, &broken);
    notify_no_room(ctx);
    db_close(ctx->db);
    ctx->db = NULL;
}

static const struct command flush = {
    .name = "notify-flush",
    .summary = FLUSH_SUMMARY,
    .help = FLUSH_HELP,
    .options = FLUSH_OPTIONS,
    .needs = WRITES_STATE,
    .scheduled = true,
    .lockless_option = "no-send",
    .first = tell_of_no_room,
    .run = run_flush,
};

enum { WAIT_HARD_LIMIT_SECONDS = 60 };

/* Another program's glance at the lock holds it for an instant. */
#define GLANCE_MS (SECOND_MS / 20)

/* It has the next turn before it detaches, so that whoever started it sees that at once. */
static bool run_wait(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct lock next = {0}, listen = {0};
    int64_t seconds = WAITING_SECONDS;
    if (args->words.count &&
        (!text_to_int(args->words.items[0], &seconds) || seconds < 0 || seconds > WAITING_SECONDS))
        return fail(err, EX_USAGE, "the wait is a number of seconds, up to %d", WAITING_SECONDS);
    int64_t deadline = deadline_in(seconds * SECOND_MS);
    if (ctx->dry_run)
        return true;
    if (!lock_take(&next, context_path(ctx, "locks/" LISTEN_NEXT_LOCK), GLANCE_MS, err))
        return false;
    if (!next.held)
        return true;
    bool ok = !option_value(args, "detach") || daemon(true, false) == 0 ||
              fail_errno(err, "cannot detach");
    alarm(WAIT_HARD_LIMIT_SECONDS);
    ok = ok && context_extend(ctx, WRITES_STATE, err) &&
         context_require_lock(ctx, LISTEN_LOCK, &listen, err);
    if (ok)
        waiting_note_start(&listen);
    /* To close it is not enough while the process that this one has left still shares it. */
    flock(next.fd, LOCK_UN);
    lock_release(&next);
    return ok && waiter_run(ctx, &listen, deadline, notify_has_work, err);
}

static const struct command wait_for_owner = {
    .name = "notify-flush wait",
    .synopsis = "[SECONDS]",
    .summary = "for a tick: wait for taps and replies, and have each carried out at once",
    .options = (const struct option_spec[]){{"detach", NULL, "go on in the background"}, {0}},
    .max_words = 1,
    .run = run_wait,
};

/* The topic of that name, or else a bot that the config does not have yet. */
static bool bot_meant(const struct context *ctx, const struct arguments *args, struct topic *bot,
                      struct error *err)
{
    const struct topic *topic = config_topic(&ctx->config, option_value(args, "topic"));
    *bot = topic ? *topic
                 : (struct topic){.type = TOPIC_TELEGRAM,
                                  .token_file = option_value(args, "token-file"),
                                  .api_url = option_value(args, "api-url")};
    return channel_read_secrets(ctx->arena, bot, err) &&
           ((bot->type == TOPIC_TELEGRAM && bot->token) || fail(err, EX_USAGE, "no bot is named"));
}

static bool run_bot_name(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct topic bot;
    const char *name =
        bot_meant(ctx, args, &bot, err) ? telegram_bot_name(ctx->arena, &bot, err) : NULL;
    if (name)
        say("%s", name);
    return name != NULL;
}

static void print_sender(struct arena *arena, const struct incoming *start)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_int(&json, "user", start->user);
    json_put_text(&json, "name", start->user_name);
    json_put_int(&json, "chat", start->chat);
    json_put_text(&json, "chatName", start->chat_name);
    json_put_int(&json, "thread", start->thread);
    json_close_object(&json);
    puts(json_finish(arena, &json));
}

/* The code comes on stdin, as other users can read a program's arguments. */
static bool run_await_start(struct context *ctx, const struct arguments *args, struct error *err)
{
    char line[CODE_MAX_BYTES + 1];
    struct topic bot;
    struct incoming start;
    struct lock next = {0}, lock = {0};
    int64_t seconds;
    if (!text_to_int(args->words.items[0], &seconds) || seconds < 0 || seconds > WAIT_MAX_SECONDS)
        return fail(err, EX_USAGE, "the wait is a number of seconds, up to %d", WAIT_MAX_SECONDS);
    if (!fgets(line, sizeof line, stdin))
        return fail(err, EX_USAGE, "no code was given");
    bool ok = bot_meant(ctx, args, &bot, err) && folder_make(context_path(ctx, "locks"), err) &&
              context_require_lock(ctx, LISTEN_NEXT_LOCK, &next, err) &&
              context_require_lock(ctx, LISTEN_LOCK, &lock, err) &&
              listen_for_code(ctx, &bot, line, seconds * SECOND_MS, &start, err);
    lock_release(&lock);
    lock_release(&next);
    if (!ok)
        return false;
    bot.chat_id = text_or(bot.chat_id, text_format(ctx->arena, "%lld", (long long)start.chat));
    /* The commands work without it, and a later tick sets it too. */
    channel_of(bot.type)->set_menu(ctx->arena, &bot, MENU_TIMEOUT_MS);
    print_sender(ctx->arena, &start);
    return true;
}

static const struct option_spec bot_options[] = {
    {"topic", "TOPIC", "the bot of this topic"},
    {"token-file", "FILE", "or the one whose token this holds"},
    {"api-url", "URL", "at another Bot API server"},
    {0},
};

static const struct command bot_name = {
    .name = "notify-flush bot-name",
    .summary = "for rouse pair: print a Telegram bot's name",
    .options = bot_options,
    .needs = NEEDS_CONFIG,
    .run = run_bot_name,
};

static const struct command await_start = {
    .name = "notify-flush await-start",
    .synopsis = "SECONDS",
    .summary = "for rouse pair: print who sends the bot /start and the code on stdin, as JSON",
    .options = bot_options,
    .min_words = 1,
    .max_words = 1,
    .needs = WRITES_STATE,
    .run = run_await_start,
};

int notify_flush_main(int argc, char **argv)
{
    const char *verb = argc > 1 ? argv[1] : NULL;
    struct arena arena = {0};
    proxy_adopt(&arena);
    arena_free(&arena);
    http_start();
    if (text_equal(verb, "test"))
        return command_main(&command_test_topics, argc - 1, argv + 1);
    if (text_equal(verb, "wait"))
        return command_main(&wait_for_owner, argc - 1, argv + 1);
    if (text_equal(verb, "bot-name"))
        return command_main(&bot_name, argc - 1, argv + 1);
    if (text_equal(verb, "await-start"))
        return command_main(&await_start, argc - 1, argv + 1);
    return command_main(&flush, argc, argv);
}
