/* What is said of a disk that is short of room. */
#pragma once

#include "host/disk.h"
#include "words/note.h"

/* "the disk under ~/.claude is nearly full" */
const char *disk_words(struct arena *arena, struct disk disk, enum room room,
                       struct strings folders);

struct advice disk_advice(struct arena *arena, const char *folder);

/* `words` are from disk_words(). */
struct note note_of_disk(struct arena *arena, const char *words, const char *folder);

/* For when rouse itself can record nothing. */
struct note note_of_no_room(struct arena *arena, const char *state_dir);
