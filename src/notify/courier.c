#include "notify/courier.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

bool couriers_open(struct couriers *couriers, struct error *err)
{
    *couriers = (struct couriers){0};
    return pipe2(couriers->done, O_CLOEXEC) == 0 || fail_errno(err, "cannot make a pipe");
}

static void *run_errand(void *argument)
{
    struct errand *errand = argument;
    errand->outcome = errand->run(&errand->arena, errand->delivery);
    file_write_all(errand->done_fd, (const char *)&argument, sizeof argument);
    return NULL;
}

bool couriers_start(struct couriers *couriers, struct errand *errand, struct error *err)
{
    errand->done_fd = couriers->done[1];
    int problem = pthread_create(&errand->thread, NULL, run_errand, errand);
    couriers->running += problem == 0;
    errno = problem;
    return problem == 0 || fail_errno(err, "cannot start a thread");
}

struct errand *couriers_wait(struct couriers *couriers, int64_t wait_ms)
{
    void *address;
    if (poll(&(struct pollfd){.fd = couriers->done[0], .events = POLLIN}, 1, (int)wait_ms) != 1 ||
        read(couriers->done[0], (void *)&address, sizeof address) != sizeof address)
        return NULL;
    struct errand *errand = address;
    pthread_join(errand->thread, NULL);
    couriers->running--;
    return errand;
}

void couriers_close(struct couriers *couriers)
{
    while (couriers->running) {
        struct errand *errand = couriers_wait(couriers, -1);
        if (errand)
            arena_free(&errand->arena);
    }
    close(couriers->done[0]);
    close(couriers->done[1]);
}
