/*
 * Linked into the programs of `make mutations`. The file `probe` beside a program starts with the
 * number of the mutation that is in force, and then has a byte for each. That is set once the
 * mutation would have changed its condition.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct probe {
    int32_t in_force;
    uint8_t reached[4092];
};

int mutable(int number, int forced, int value);

static struct probe *map_probe(void)
{
    char program[PATH_MAX] = "", path[PATH_MAX + 8];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return MAP_FAILED;
    *strrchr(program, '/') = '\0';
    snprintf(path, sizeof path, "%s/probe", program);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return MAP_FAILED;
    struct probe *probe = mmap(NULL, sizeof *probe, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return probe;
}

int mutable(int number, int forced, int value)
{
    static struct probe *probe;
    if (!probe)
        probe = map_probe();
    if (probe == MAP_FAILED || value == forced)
        return value;
    probe->reached[number] = 1;
    return probe->in_force == number ? forced : value;
}
