/* Globs in which `*` stands for any text and `?` for one character. */
#ifndef OL_SUPPORT_GLOB_H
#define OL_SUPPORT_GLOB_H

#include "support/arena.h"

/* For g_pattern_spec_match_string, where one pattern meets many texts. Freed with the arena. */
static inline GPatternSpec *ol_glob_compile(ol_arena *arena, const char *pattern)
{
    return ol_arena_adopt(arena, g_pattern_spec_new(pattern), (GDestroyNotify)g_pattern_spec_free);
}

#endif
