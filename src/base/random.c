#include "base/random.h"

#include <sqlite3.h>

char *random_hex(struct arena *arena, size_t digits)
{
    char *text = arena_alloc(arena, digits + 1);
    sqlite3_randomness((int)digits, text);
    for (size_t i = 0; i < digits; i++)
        text[i] = "0123456789abcdef"[(unsigned char)text[i] % 16];
    return text;
}
