#include "words/disk.h"

const char *disk_words(struct arena *arena, struct disk disk, enum room room,
                       struct strings folders)
{
    struct strings names = {0};
    LIST_EACH (folder, folders)
        LIST_ADD(arena, &names, text_one_line(arena, path_abbreviate(arena, *folder)));
    bool of_files = disk_room_for_files(disk, room) > disk_room_for_bytes(disk, room);
    return text_format(arena, "the disk under %s is %s%s%s", strings_join(arena, names, " and "),
                       room == ROOM_NONE ? "full" : "nearly full",
                       of_files ? " (short of inodes)" : "",
                       room == ROOM_NONE ? ", so a session can stop with no record of that" : "");
}

struct advice disk_advice(struct arena *arena, const char *folder)
{
    return advise("To see what is left:",
                  text_format(arena, "df -h --output=avail,iavail,target %s",
                              text_shell_word(arena, folder)));
}

struct note note_of_disk(struct arena *arena, const char *words, const char *folder)
{
    return (struct note){STRINGS(arena, text_format(arena, "Make room: %s.", words)),
                         disk_advice(arena, folder)};
}

struct note note_of_no_room(struct arena *arena, const char *state_dir)
{
    return (struct note){
        STRINGS(arena, text_format(arena,
                                   "The disk under %s is full. Until there is room, rouse cannot "
                                   "resume a session, or tell you of one that stops.",
                                   text_one_line(arena, path_abbreviate(arena, state_dir)))),
        disk_advice(arena, state_dir)};
}
