#include "scenario/node.h"

#include <string.h>

static size_t index_of(const ol_node *map, const char *key)
{
    size_t i = 0;
    while (i < map->length && strcmp(map->pairs[i].key->text, key) != 0)
        i++;
    return i;
}

const ol_node *ol_node_get(const ol_node *map, const char *key)
{
    if (!map || map->kind != OL_NODE_MAP)
        return NULL;
    size_t i = index_of(map, key);
    return i < map->length ? map->pairs[i].value : NULL;
}

static bool is_plain(const ol_node *node)
{
    return node->kind == OL_NODE_SCALAR && !node->quoted;
}

bool ol_node_is_null(const ol_node *node)
{
    return is_plain(node) && (node->length == 0 || strcmp(node->text, "~") == 0 ||
                              (node->length == 4 && g_ascii_strcasecmp(node->text, "null") == 0));
}

bool ol_node_is_blank(const ol_node *node)
{
    return is_plain(node) && node->length == 0;
}

bool ol_node_is_boolean(const ol_node *node)
{
    return is_plain(node) && (g_ascii_strcasecmp(node->text, "true") == 0 ||
                              g_ascii_strcasecmp(node->text, "false") == 0);
}

bool ol_node_is_number(const ol_node *node)
{
    if (!is_plain(node))
        return false;
    const char *digits = node->text + (node->text[0] == '-' || node->text[0] == '+');
    if (!g_ascii_isdigit(digits[digits[0] == '.']) ||
        (digits[0] == '0' && g_ascii_isalnum(digits[1]) && g_ascii_tolower(digits[1]) != 'e'))
        return false;
    char *end;
    g_ascii_strtod(digits, &end);
    return *end == '\0';
}

static const ol_node *keep(ol_arena *arena, ol_node node)
{
    return ol_arena_copy(arena, &node, 1, sizeof node);
}

const ol_node *ol_node_plain(ol_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ol_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return keep(arena, (ol_node){OL_NODE_SCALAR, .length = (uint32_t)strlen(text), .text = text});
}

const ol_node *ol_node_text(ol_arena *arena, const char *text)
{
    return keep(arena, (ol_node){OL_NODE_SCALAR, .quoted = true, .length = (uint32_t)strlen(text),
                                 .text = ol_arena_strdup(arena, text)});
}

const ol_node *ol_node_list(ol_arena *arena, const ol_node *const *items, size_t n_items)
{
    return keep(arena, (ol_node){OL_NODE_LIST, .length = (uint32_t)n_items,
                                 .items = ol_arena_copy(arena, items, n_items, sizeof *items)});
}

const ol_node *ol_node_map(ol_arena *arena, const char *key, const ol_node *value)
{
    return ol_node_with(arena, &(ol_node){.kind = OL_NODE_MAP}, key, value);
}

const ol_node *ol_node_with(ol_arena *arena, const ol_node *map, const char *key,
                            const ol_node *value)
{
    size_t place = index_of(map, key);
    ol_pair *pairs = OL_NEW_ARRAY(arena, ol_pair, map->length + 1);
    uint32_t n = 0;
    for (size_t i = 0; i < map->length; i++) {
        if (i != place)
            pairs[n++] = map->pairs[i];
        else if (value)
            pairs[n++] = (ol_pair){map->pairs[i].key, value};
    }
    if (place == map->length && value)
        pairs[n++] = (ol_pair){ol_node_text(arena, key), value};
    return keep(arena, (ol_node){OL_NODE_MAP, .length = n, .at = map->at, .pairs = pairs});
}

const ol_node *ol_node_splice(ol_arena *arena, const ol_node *list, size_t index, size_t n_removed,
                              const ol_node *const *added, size_t n_added)
{
    size_t n = list->length - n_removed + n_added;
    const ol_node **items = OL_NEW_ARRAY(arena, const ol_node *, n);
    for (size_t i = 0; i < n; i++) {
        items[i] = i < index             ? list->items[i]
                   : i < index + n_added ? added[i - index]
                                         : list->items[i - n_added + n_removed];
    }
    return keep(arena,
                (ol_node){OL_NODE_LIST, .length = (uint32_t)n, .at = list->at, .items = items});
}
