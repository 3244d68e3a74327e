#include "base/errand.h"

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
    struct errand *errand = argument;
    errand->work(errand->about);
    errand->has_ended = true;
    if (errand->bell >= 0)
        eventfd_write(errand->bell, 1);
    return NULL;
}

void errand_send(struct errand *errand, void (*work)(void *about), void *about, int bell)
{
    *errand = (struct errand){.is_out = true, .work = work, .about = about, .bell = bell};
    errand->has_thread = pthread_create(&errand->thread, NULL, run, errand) == 0;
    if (!errand->has_thread)
        run(errand);
}

void errand_await(struct errand *errand)
{
    if (errand->is_out && errand->has_thread)
        pthread_join(errand->thread, NULL);
    errand->is_out = false;
}

bool errand_is_back(struct errand *errand)
{
    if (!errand->is_out || !errand->has_ended)
        return false;
    errand_await(errand);
    return true;
}
