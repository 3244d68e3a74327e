#include "host/disk.h"
#include "support/unit.h"

#define MB (INT64_C(1) << 20)
#define GB (INT64_C(1) << 30)

static enum room with_bytes(int64_t total, int64_t free, enum room before)
{
    return disk_room((struct disk){.bytes = total, .free_bytes = free}, before);
}

static enum room with_files(int64_t total, int64_t free)
{
    return disk_room(
        (struct disk){.bytes = GB, .free_bytes = GB, .files = total, .free_files = free},
        ROOM_ENOUGH);
}

START_TEST(a_disk_is_low_only_if_both_its_share_and_what_is_left_are_small)
{
    ck_assert_int_eq(with_bytes(20 * GB, 900 * MB, ROOM_ENOUGH), ROOM_LOW);
    ck_assert_int_eq(with_bytes(4000 * GB, 40 * GB, ROOM_ENOUGH), ROOM_ENOUGH);
    ck_assert_int_eq(with_bytes(GB, 500 * MB, ROOM_ENOUGH), ROOM_ENOUGH);
    ck_assert_int_eq(with_bytes(4000 * GB, 4096, ROOM_ENOUGH), ROOM_NONE);
    ck_assert_int_eq(with_bytes(0, 0, ROOM_NONE), ROOM_ENOUGH);
}
END_TEST

START_TEST(so_it_is_with_inodes_if_it_counts_them)
{
    ck_assert_int_eq(with_files(100000, 4000), ROOM_LOW);
    ck_assert_int_eq(with_files(100000000, 1000000), ROOM_ENOUGH);
    ck_assert_int_eq(with_files(100000, 0), ROOM_NONE);
    ck_assert_int_eq(with_files(0, 0), ROOM_ENOUGH);
}
END_TEST

START_TEST(a_little_more_room_changes_nothing)
{
    ck_assert_int_eq(with_bytes(20 * GB, 1500 * MB, ROOM_ENOUGH), ROOM_ENOUGH);
    ck_assert_int_eq(with_bytes(20 * GB, 1500 * MB, ROOM_LOW), ROOM_LOW);
    ck_assert_int_eq(with_bytes(20 * GB, 3 * GB, ROOM_LOW), ROOM_ENOUGH);
    ck_assert_int_eq(with_bytes(20 * GB, DISK_FULL_BYTES, ROOM_NONE), ROOM_NONE);
    ck_assert_int_eq(with_bytes(20 * GB, 10 * MB, ROOM_NONE), ROOM_LOW);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("disk", a_disk_is_low_only_if_both_its_share_and_what_is_left_are_small,
                    so_it_is_with_inodes_if_it_counts_them, a_little_more_room_changes_nothing);
}
