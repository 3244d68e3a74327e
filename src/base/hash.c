#include "base/hash.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return ((hash << 29 | hash >> 35) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

uint32_t bytes_hash(const char *bytes, size_t length, uint32_t seed)
{
    enum { WORD = sizeof(uint64_t), STRIDE = 4 * WORD };
    uint64_t hash = mix(seed, (uint64_t)length << 32), second = 0, third = 0, fourth = 0, rest = 0;
    /* Four at a time, as none has to wait for another's product. */
    for (; length >= STRIDE; bytes += STRIDE, length -= STRIDE) {
        hash = mix(hash, word_at(bytes));
        second = mix(second, word_at(bytes + WORD));
        third = mix(third, word_at(bytes + WORD + WORD));
        fourth = mix(fourth, word_at(bytes + STRIDE - WORD));
    }
    for (; length >= WORD; bytes += WORD, length -= WORD)
        hash = mix(hash, word_at(bytes));
    while (length-- > 0)
        rest = rest << 8 | (unsigned char)*bytes++;
    return (uint32_t)(mix(mix(mix(mix(mix(hash, second), third), fourth), rest), 0) >> 32);
}
