/*
 * How much room the disk under a folder has. Under a host_dir, that is a line of its file `disks`:
 * "BYTES FREE_BYTES FILES FREE_FILES FOLDER", the first whose folder holds the one asked about.
 */
#pragma once

#include "base/text.h"

/* A total of 0 is not known, or has no limit. What is free is what this user may take. */
struct disk {
    int64_t device;
    int64_t bytes, free_bytes;
    int64_t files, free_files;
    bool read_only;
};

/* {0} if the folder is not there. */
struct disk disk_under(struct arena *arena, const char *host_dir, const char *folder);

/* A quota on a folder makes it a disk of its own. */
bool disk_is_same(struct disk a, struct disk b);

enum room { ROOM_ENOUGH, ROOM_LOW, ROOM_NONE };

/* Pure. To get better than it was `before` takes twice the room, so that it does not flap. */
enum room disk_room_for_bytes(struct disk disk, enum room before);
enum room disk_room_for_files(struct disk disk, enum room before);
enum room disk_room(struct disk disk, enum room before);

/* A tick needs a journal, and a draft of each report. */
enum { DISK_FULL_BYTES = 256 * 1024 };

/* Tries to make a file of that size, which finds a user's quota too, and removes it again. */
bool disk_refuses(const char *path, int64_t bytes);
