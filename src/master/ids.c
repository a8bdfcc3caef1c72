#include "master/ids.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* One step of SplitMix64, which maps distinct numbers to distinct numbers. */
static uint64_t scramble(uint64_t x)
{
    x += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

ol_uuid ol_uuid_of(uint64_t key)
{
    uint64_t first = scramble(key);
    uint64_t halves[2] = {GUINT64_TO_LE(first), GUINT64_TO_LE(scramble(first))};
    ol_uuid uuid;
    memcpy(uuid.bytes, halves, sizeof uuid.bytes);
    uuid.bytes[6] = 0x40 | (uuid.bytes[6] & 0x0f);
    uuid.bytes[8] = 0x80 | (uuid.bytes[8] & 0x3f);
    return uuid;
}

ol_id_text ol_uuid_text(uint64_t key)
{
    ol_uuid uuid = ol_uuid_of(key);
    ol_id_text id = {0};
    char *out = id.text;
    for (size_t i = 0; i < sizeof uuid.bytes; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10)
            *out++ = '-';
        *out++ = "0123456789abcdef"[uuid.bytes[i] >> 4];
        *out++ = "0123456789abcdef"[uuid.bytes[i] & 0x0f];
    }
    return id;
}

bool ol_uuid_is(uint64_t key, ProtobufCBinaryData bytes)
{
    ol_uuid uuid = ol_uuid_of(key);
    return bytes.len == sizeof uuid.bytes && memcmp(bytes.data, uuid.bytes, bytes.len) == 0;
}

typedef struct {
    char letter;      /* Of a short id. */
    const char *mark; /* Of a long one, between the master's id and the number. */
    int digits;
} id_style;

static ol_id_text next_id(const ol_master *master, id_style style, uint64_t *count,
                          GHashTable *taken)
{
    ol_id_text id;
    do {
        uint64_t number = (*count)++;
        if (master->config.long_ids)
            snprintf(id.text, sizeof id.text, "%s-%s%0*" PRIu64, master->id, style.mark,
                     style.digits, number);
        else
            snprintf(id.text, sizeof id.text, "%c%" PRIu64, style.letter, number + 1);
    } while (taken && g_hash_table_contains(taken, id.text));
    return id;
}

ol_id_text ol_next_agent_id(ol_master *master)
{
    return next_id(master, (id_style){'s', "S", 1}, &master->n_agent_ids, master->agents_by_id);
}

ol_id_text ol_next_framework_id(ol_master *master)
{
    return next_id(master, (id_style){'f', "", 4}, &master->n_framework_ids,
                   master->frameworks_by_id);
}

ol_id_text ol_next_offer_id(ol_master *master)
{
    return next_id(master, (id_style){'o', "O", 1}, &master->n_offer_ids, NULL);
}

void ol_take_master_id(ol_master *master)
{
    uint64_t key = ol_uuid_key(OL_SERIES_MASTER, master->n_failovers);
    master->id = ol_arena_strdup(master->arena, ol_uuid_text(key).text);
    /* Short ids do not name their master, so they count on. */
    if (master->config.long_ids)
        master->n_agent_ids = master->n_framework_ids = master->n_offer_ids = 0;
}
