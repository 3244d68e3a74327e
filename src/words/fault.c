#include "words/fault.h"

#include "session/name.h"
#include "words/dialog.h"
#include "words/disk.h"

const char *fault_words(const struct context *ctx, const struct fault *fault)
{
    const char *about = fault->id.about, *message = fault->message;
    switch (fault->id.kind) {
    case FAULT_FOLDERS:
    case FAULT_GOALS:
    case FAULT_BLIND:
    case FAULT_FIGURES:
    case FAULT_RESERVE:
    case FAULT_DISK_LOW:
    case FAULT_DISK_FULL:
        return message;
    case FAULT_DIALOG:
        return dialog_words(ctx, fault);
    case FAULT_FILE:
        return text_format(ctx->arena, "%s cannot be read: %s", about, message);
    case FAULT_TRANSCRIPT:
    case FAULT_KILL:
        return text_format(ctx->arena, "%s cannot be %s: %s", session_name_of(ctx, about, about),
                           fault->id.kind == FAULT_KILL ? "ended" : "read", message);
    case FAULT_UNSEEN:
        return text_format(ctx->arena, "%s cannot be woken: %s", session_name_of(ctx, about, about),
                           message);
    case FAULT_CONFIG:
    case FAULT_GAUGE:
    case FAULT_HEARTBEAT:
    case FAULT_PROCESSES:
    case FAULT_REPLIES:
        break;
    }
    return text_format(ctx->arena, "%s: %s", fault->subject, message);
}

struct advice fault_advice(const struct context *ctx, const struct fault *fault)
{
    if (fault->id.kind == FAULT_DISK_LOW || fault->id.kind == FAULT_DISK_FULL)
        return disk_advice(ctx->arena, fault->id.about);
    if (fault->id.kind == FAULT_FIGURES || fault->id.kind == FAULT_RESERVE)
        return advise("To see what is left:", "rouse usage");
    return fault->id.kind == FAULT_DIALOG ? dialog_advice(ctx, fault)
                                          : advise("To check:", "rouse doctor");
}
