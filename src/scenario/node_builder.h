/* Builds trees from what a parser meets, in order, and holds them to the limits. */
#ifndef OL_SCENARIO_NODE_BUILDER_H
#define OL_SCENARIO_NODE_BUILDER_H

#include "scenario/node.h"
#include "support/limits.h"

/* A finished node, measured as if its aliases were spelt out. */
typedef struct {
    const ol_node *node;
    size_t size;
    size_t height;
} ol_subtree;

typedef struct {
    ol_arena *arena;
    const ol_problems *repeats;
    ol_error *err;
    GPtrArray *waiting; /* The documents so far, then the children of each open node. */
    size_t size, depth;
    struct ol_open_node {
        ol_node *node;
        guint first_child;
        size_t size, height;
    } open[OL_MAX_NESTING];
} ol_builder;

/* Each is false after filling the builder's error. `built` receives the finished node. */
bool ol_builder_scalar(ol_builder *builder, ol_node scalar, ol_subtree *built);
bool ol_builder_open(ol_builder *builder, ol_node_kind kind, ol_position at);
bool ol_builder_close(ol_builder *builder, ol_subtree *built);
bool ol_builder_alias(ol_builder *builder, ol_subtree named, ol_position at);

bool ol_builder_read_yaml(ol_builder *builder, const char *text, const char *file);

#endif
