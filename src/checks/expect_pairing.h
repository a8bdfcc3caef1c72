/* Gives each of n patterns an item of its own that fits it. */
#ifndef OL_CHECKS_EXPECT_PAIRING_H
#define OL_CHECKS_EXPECT_PAIRING_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define OL_UNPAIRED SIZE_MAX

/* Hashes of the values that an item has, or that a pattern asks for exactly. An item that fits a
 * pattern has all of its keys, so only such items are tried. */
typedef struct {
    guint items[16];
    size_t n;
} ol_keys;

typedef struct {
    size_t n;
    const void *patterns, *items;
    bool (*fits)(const void *pattern, const void *item);
    void (*pattern_keys)(const void *pattern, ol_keys *keys);
    void (*item_keys)(const void *item, ol_keys *keys);
    size_t pattern_size, item_size;
} ol_pairing;

/* OL_UNPAIRED if that can be done, or else a pattern for which it cannot. In that case
 * `*pattern_of`, in `arena`, has for each item the pattern that took it, or OL_UNPAIRED. */
size_t ol_pair_up(ol_arena *arena, const ol_pairing *pairing, const size_t **pattern_of);

#endif
