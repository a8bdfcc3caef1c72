#include "models/chance.h"

#include <string.h>

GRand *ol_chance_new(ol_arena *arena, uint64_t seed)
{
    const guint32 words[] = {(guint32)seed, (guint32)(seed >> 32)};
    return ol_arena_adopt(arena, g_rand_new_with_seed_array(words, G_N_ELEMENTS(words)),
                          (GDestroyNotify)g_rand_free);
}

const char *ol_chance_uuid(GRand *chance, ol_arena *arena)
{
    guint32 words[4];
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = g_rand_int(chance);
    return ol_arena_printf(arena, "%08x-%04x-4%03x-%04x-%04x%08x", words[0], words[1] >> 16,
                           words[1] & 0xfff, 0x8000 | words[2] >> 18, words[2] & 0xffff, words[3]);
}

/* Counts the listed ports until it has passed the one at `index`, which it puts in `port`. */
static gint32 count_up_to(ol_resource_list among, gint32 index, uint64_t *port)
{
    gint32 passed = 0;
    for (size_t i = 0; i < among.n; i++) {
        const ol_resource *resource = among.items[i];
        if (!resource->ranges || strcmp(resource->name, "ports") != 0)
            continue;
        for (size_t k = 0; k < resource->ranges->n_range; k++) {
            const Mesos__V1__Value__Range *range = resource->ranges->range[k];
            if (range->end < range->begin)
                continue;
            if (range->end - range->begin >= (uint64_t)(index - passed)) {
                *port = range->begin + (uint64_t)(index - passed);
                return index;
            }
            passed += (gint32)(range->end - range->begin) + 1;
        }
    }
    return passed;
}

static gint32 card_at(GHashTable *moved, gint32 place)
{
    void *card;
    bool was_moved = g_hash_table_lookup_extended(moved, GINT_TO_POINTER(place), NULL, &card);
    return was_moved ? GPOINTER_TO_INT(card) : place;
}

/* A Fisher-Yates shuffle that records only the cards it has moved. */
bool ol_chance_take_ports(GRand *chance, ol_resource_list among, uint64_t count, ol_pool *pool,
                          ol_pieces *pieces)
{
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    uint64_t port = 0;
    for (gint32 left = count_up_to(among, G_MAXUINT16 + 1, &port); count > 0 && left > 0; left--) {
        gint32 place = g_rand_int_range(chance, 0, left);
        count_up_to(among, card_at(moved, place), &port);
        g_hash_table_insert(moved, GINT_TO_POINTER(place),
                            GINT_TO_POINTER(card_at(moved, left - 1)));
        if (ol_pool_take_port(pool, port, pieces))
            count--;
    }
    return count == 0;
}
