/* What the models leave to chance, drawn from their seed alone. */
#ifndef OL_MODELS_CHANCE_H
#define OL_MODELS_CHANCE_H

#include "models/pool.h"

/* Freed with the arena. */
GRand *ol_chance_new(ol_arena *arena, uint64_t seed);

/* A version 4 UUID. */
const char *ol_chance_uuid(GRand *chance, ol_arena *arena);

/* Takes `count` ports from the pool, drawn among those that the `ports` resources of `among` list.
 * False if too few of them are left. */
bool ol_chance_take_ports(GRand *chance, ol_resource_list among, uint64_t count, ol_pool *pool,
                          ol_pieces *pieces);

#endif
