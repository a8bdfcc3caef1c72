/* A YAML or JSON document as a tree whose nodes know their place in the file.
 *
 * Nodes live in an arena and never change, so trees share them freely: an alias is the very node
 * that it names, and each alteration below gives a new node and leaves the old one as it was. */
#ifndef OL_SCENARIO_NODE_H
#define OL_SCENARIO_NODE_H

#include "mesos/work.h"
#include "support/json.h"

typedef struct ol_node ol_node;

typedef enum { OL_NODE_SCALAR, OL_NODE_LIST, OL_NODE_MAP } ol_node_kind;

typedef struct {
    const ol_node *key; /* A scalar. */
    const ol_node *value;
} ol_pair;

struct ol_node {
    uint8_t kind;    /* An ol_node_kind. */
    bool quoted;     /* A scalar that is text even if it looks like a number or null. */
    uint32_t length; /* Its bytes, items or pairs. */
    ol_position at;  /* Nowhere, for a node that was made rather than read. */
    union {
        const char *text;
        const ol_node *const *items;
        const ol_pair *pairs; /* In written order, with merge keys resolved and no key twice. */
    };
};

/* Reading. Errors read "file:line:column: cause"; `file` must outlive the tree. */

/* Every document of the UTF-8 `text` that is not empty, as a list. JSON is taken too. A repeated
 * key is told to `repeats` and passed over; if that is NULL, it is an error like any other. */
const ol_node *ol_node_parse_all(ol_arena *arena, const char *text, const char *file,
                                 const ol_problems *repeats, ol_error *err);

/* The only document of `text`. */
const ol_node *ol_node_parse(ol_arena *arena, const char *text, const char *file, ol_error *err);

/* Parses YAML that the program itself wrote: "lose_agent: {agent: a%d}". Aborts on a mistake, so
 * a user's text goes in through ol_node_text, never through the format. */
const ol_node *ol_node_snippet(ol_arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Looking */

/* The value under `key`; NULL if there is none, or if `map` is NULL or no map. */
const ol_node *ol_node_get(const ol_node *map, const char *key);

/* What an unquoted scalar looks like. Null is `null`, `~` or nothing; 007 and 0x1f are no numbers.
 */
bool ol_node_is_null(const ol_node *node);
bool ol_node_is_blank(const ol_node *node); /* Nothing at all, not even `null`. */
bool ol_node_is_number(const ol_node *node);
bool ol_node_is_boolean(const ol_node *node);

/* Making. Texts and arrays are copied. */

/* As if typed without quotes: a number, a duration, a keyword. */
const ol_node *ol_node_plain(ol_arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Text that stays text, whatever it looks like. */
const ol_node *ol_node_text(ol_arena *arena, const char *text);
const ol_node *ol_node_list(ol_arena *arena, const ol_node *const *items, size_t n_items);
/* {key: value} */
const ol_node *ol_node_map(ol_arena *arena, const char *key, const ol_node *value);

/* `map` with `key` set, in its old place or else last; without it if `value` is NULL. */
const ol_node *ol_node_with(ol_arena *arena, const ol_node *map, const char *key,
                            const ol_node *value);

/* `list` with `n_removed` items from `index` on replaced by `n_added` others. */
const ol_node *ol_node_splice(ol_arena *arena, const ol_node *list, size_t index, size_t n_removed,
                              const ol_node *const *added, size_t n_added);

/* Writing. What is written parses back to the same tree, with aliases spelt out. */

/* A document as a person would lay it out, ending in a newline. */
void ol_node_write(GString *out, const ol_node *node);

/* On one line: {agent: a1, how: gone}. Past about `most` bytes, the rest is "...". */
void ol_node_write_line(GString *out, const ol_node *node, size_t most);

#endif
