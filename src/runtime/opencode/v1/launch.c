/* Starting a session again as it was started before. */
#include "runtime/opencode/v1/v1.h"

bool opencode_record_recipe(struct arena *arena, const char *root, const struct live *live,
                            struct recipe *recipe, struct error *err)
{
    struct invocation invocation;
    (void)root;
    if (!invocation_read(arena, live->process, &invocation, err) ||
        !recipe_take_process(arena, recipe, live->process, err))
        return false;
    struct strings argv = STRINGS(arena, "opencode");
    strings_extend(arena, &argv, invocation.words);
    recipe->executable = invocation.executable;
    /* A server's flags are its own: its session comes back in a window. */
    if (opencode_command_of(arena, argv).role != OPENCODE_SERVER)
        opencode_take_flags(arena, recipe, invocation.words);
    opencode_take_variables(arena, invocation.environment,
                            STRINGS(arena, process_cwd(arena, live->process.pid)), recipe);
    return true;
}

struct strings opencode_resume_arguments(struct arena *arena, const struct resumption *resumption)
{
    const struct transcript *transcript = resumption->transcript;
    /* The owner, who has no prompt to give, takes a job up in a window. */
    bool job = resumption->job && resumption->prompt;
    struct strings words = job ? STRINGS(arena, "run") : (struct strings){0};
    LIST_EACH (flag, resumption->recipe->flags) {
        /* A window can be told to ask again. */
        bool lapsed = opencode_is_auto(*flag) && !job && !transcript->auto_approves;
        if (!resumption->own_command && job == resumption->job && !lapsed)
            LIST_ADD(arena, &words, *flag);
    }
    /* Else `run` would use the default agent, which may have more rights. */
    opencode_add_choice(arena, &words, "--agent", transcript->permission_mode);
    if (job)
        opencode_add_choice(arena, &words, "--model", transcript->model);
    strings_extend(arena, &words,
                   STRINGS(arena, "-s", resumption->session_id, job ? resumption->prompt : NULL));
    return words;
}
