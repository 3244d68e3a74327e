#include "watch/disks.h"

#include "host/disk.h"
#include "store/fault.h"
#include "words/disk.h"

/* One disk, which goes by the first of the folders on it. */
struct followed_disk {
    struct disk disk;
    struct strings folders;
    enum room room;
};

struct followed_disks {
    struct followed_disk *items;
    size_t count;
};

static enum room room_before(const struct context *ctx, const char *folder)
{
    if (fault_stands(ctx->db, FAULT(FAULT_DISK_FULL, folder)))
        return ROOM_NONE;
    return fault_stands(ctx->db, FAULT(FAULT_DISK_LOW, folder)) ? ROOM_LOW : ROOM_ENOUGH;
}

static enum room add_folder(const struct context *ctx, struct followed_disks *disks,
                            const char *folder)
{
    struct disk disk = disk_under(ctx->arena, ctx->host_dir, folder);
    if (disk.read_only || disk_room(disk, ROOM_NONE) == ROOM_ENOUGH)
        return ROOM_ENOUGH;
    LIST_EACH (known, *disks) {
        if (disk_is_same(known->disk, disk)) {
            LIST_ADD(ctx->arena, &known->folders, folder);
            return known->room;
        }
    }
    enum room room = disk_room(disk, room_before(ctx, folder));
    LIST_ADD(ctx->arena, disks, (struct followed_disk){disk, STRINGS(ctx->arena, folder), room});
    return room;
}

/* Returns the room for its conversations, which may be linked to another disk. */
static enum room add_root(const struct context *ctx, struct followed_disks *disks,
                          const struct account *account)
{
    const char *folder =
        path_join(ctx->arena, account->root, runtime_of(account->runtime)->transcripts);
    struct disk own = disk_under(ctx->arena, ctx->host_dir, folder);
    enum room room = add_folder(ctx, disks, account->root);
    return !own.bytes || disk_is_same(own, disk_under(ctx->arena, ctx->host_dir, account->root))
               ? room
               : add_folder(ctx, disks, folder);
}

static struct fault_id fault_of(const struct followed_disk *it)
{
    return FAULT(it->room == ROOM_NONE ? FAULT_DISK_FULL : FAULT_DISK_LOW, it->folders.items[0]);
}

static void clear_others(const struct context *ctx, struct followed_disks disks)
{
    struct faults faults = faults_load(ctx->db, ctx->arena);
    LIST_EACH (fault, faults) {
        bool passed = fault->id.kind == FAULT_DISK_LOW || fault->id.kind == FAULT_DISK_FULL;
        LIST_EACH (it, disks)
            passed &= it->room == ROOM_ENOUGH || fault_of(it).kind != fault->id.kind ||
                      !text_equal(fault_of(it).about, fault->id.about);
        if (passed)
            fault_clear(ctx->db, ctx->now, fault->id);
    }
}

void disks_follow(const struct context *ctx, struct census census)
{
    struct followed_disks disks = {0};
    add_folder(ctx, &disks, ctx->state_dir);
    LIST_EACH (account, census)
        account->disk_full = add_root(ctx, &disks, account) == ROOM_NONE;
    clear_others(ctx, disks);
    LIST_EACH (it, disks) {
        if (it->room != ROOM_ENOUGH)
            fault_raise(ctx->db, ctx->now, fault_of(it),
                        disk_words(ctx->arena, it->disk, it->room, it->folders));
    }
}
