/* Myriad's one kind of constraint: "<name> LIKE <regex>". */
#ifndef OL_MODELS_MYRIAD_LIKE_H
#define OL_MODELS_MYRIAD_LIKE_H

#include "mesos/resource_text.h"

typedef struct {
    const char *attribute, *regex;
    GRegex *whole;
} ol_like;

/* The result lives in `arena`. Errors carry no position. */
const ol_like *ol_like_parse(ol_arena *arena, const char *text, ol_error *err);
const ol_like *ol_like_new(ol_arena *arena, const char *attribute, const char *regex,
                           ol_error *err);

bool ol_like_equal(const ol_like *a, const ol_like *b);

typedef enum {
    OL_LIKE_MATCH,
    OL_LIKE_MISMATCH,
    OL_LIKE_PAST_LIMIT, /* The regex backtracked too long to say. */
} ol_like_outcome;

ol_like_outcome ol_like_match(const ol_like *like, const char *hostname,
                              ol_attribute_list attributes);

/* The same for all texts that differ only in case. The caller frees it. */
char *ol_fold_case(const char *text);

#endif
