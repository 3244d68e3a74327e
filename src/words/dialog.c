#include "words/dialog.h"

#include "session/peers.h"
#include "words/question.h"

#include <string.h>

const char *dialog_peer(const struct context *ctx, const struct fault *fault)
{
    const struct peer *peer = peer_of(ctx->arena, &ctx->config, fault->folder);
    return peer ? peer->name : NULL;
}

static const char *headline(const struct context *ctx, const struct fault *fault)
{
    struct process process;
    const char *name = text_or(process_from_label(fault->id.about, &process), ""), *program = name;
    for (int id = 0; id < RUNTIME_COUNT; id++)
        program = strstr(name, runtime_names[id]) ? runtime_names[id] : program;
    const char *place = text_or(dialog_peer(ctx, fault), text_or(fault->folder, "its folder"));
    return text_one_line(ctx->arena,
                         text_format(ctx->arena, "%s in %s %s waiting at a dialog", program, place,
                                     *fault->message ? "is" : "seems to be"));
}

const char *dialog_words(const struct context *ctx, const struct fault *fault)
{
    const char *gist = question_gist(ctx, &(struct asking){.text = fault->message});
    return gist ? text_format(ctx->arena, "%s: “%s”", headline(ctx, fault), gist)
                : headline(ctx, fault);
}

struct advice dialog_advice(const struct context *ctx, const struct fault *fault)
{
    struct process process;
    struct pane pane;
    struct error gone;
    if (!process_from_label(fault->id.about, &process) || !process_exists(process))
        return advise("To check:", "rouse status");
    return *fault->message && pane_of_process(ctx->arena, process.pid, &pane, &gone) && pane.socket
               ? advise("To see it:", pane_show_command(ctx->arena, &pane))
               : advise("To find its terminal:",
                        text_format(ctx->arena, "ps -p %lld", (long long)process.pid));
}

struct note note_of_dialog(const struct context *ctx, const struct fault *fault)
{
    struct arena *arena = ctx->arena;
    struct strings lines =
        STRINGS(arena, text_format(arena, "%s. It needs you.", headline(ctx, fault)));
    strings_extend(arena, &lines,
                   question_lines(ctx, &(struct asking){.text = fault->message},
                                  QUESTION_MESSAGE_BYTES, NULL));
    return (struct note){STRINGS(arena, strings_join(arena, lines, "\n")),
                         dialog_advice(ctx, fault)};
}
