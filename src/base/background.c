#include "base/background.h"

#include <poll.h>
#include <sys/eventfd.h>

int bell_open(void)
{
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void bell_await(int bell, int64_t wait_ms)
{
    eventfd_t rings;
    poll(&(struct pollfd){.fd = bell, .events = POLLIN}, 1, (int)wait_ms);
    eventfd_read(bell, &rings);
}

static void *run(void *argument)
{
    struct background *background = argument;
    background->work(background->about);
    background->has_ended = true;
    if (background->bell >= 0)
        eventfd_write(background->bell, 1);
    return NULL;
}

void background_start(struct background *background, void (*work)(void *about), void *about,
                      int bell)
{
    *background =
        (struct background){.is_running = true, .work = work, .about = about, .bell = bell};
    background->has_thread = pthread_create(&background->thread, NULL, run, background) == 0;
    if (!background->has_thread)
        run(background);
}

void background_await(struct background *background)
{
    if (background->is_running && background->has_thread)
        pthread_join(background->thread, NULL);
    background->is_running = false;
}

bool background_collect(struct background *background)
{
    if (!background->is_running || !background->has_ended)
        return false;
    background_await(background);
    return true;
}
