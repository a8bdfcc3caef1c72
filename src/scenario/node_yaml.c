/* Turns libyaml's events into a tree, and its complaints into advice. */
#include "scenario/node_builder.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    ol_builder *builder;
    const char *text, *file;
    GHashTable *anchors; /* Of this document: name -> ol_subtree, without a node while open. */
    ol_subtree *open_anchors[OL_MAX_NESTING];
} yaml_reader;

static ol_position position(const yaml_reader *reader, yaml_mark_t mark)
{
    return (ol_position){reader->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static const char *text_at(const yaml_reader *reader, yaml_mark_t mark)
{
    const char *c = reader->text;
    for (size_t i = 0; i < mark.index && *c; i++)
        c = g_utf8_next_char(c);
    return c;
}

/* Guesses at the slip behind a syntax error, from where its token starts and where it broke. */
static const char *syntax_hint(const yaml_parser_t *parser, const char *text, const char *start,
                               const char *broke)
{
    if (g_strstr_len(text, broke - text, ":\u00a0") || g_strstr_len(text, broke - text, "\n\u00a0"))
        return "; the file has a no-break space (U+00A0) where a plain space belongs";
    if (g_str_has_prefix(start, "```"))
        return "; remove the Markdown fence";
    if (g_str_has_prefix(text, "//") || g_str_has_prefix(text, "/*"))
        return "; a comment starts with #";
    if (!*broke && parser->context && strstr(parser->context, "flow"))
        return "; the file ends before a bracket is closed";
    if (*start == '*')
        return "; a value that starts with * must be quoted, as in \"*\"";
    if (*start == '>')
        return "; a comparison must be quoted, as in \">= 2\"";
    if (*start == '\t' || *broke == '\t')
        return "; indent with spaces, not tabs";
    if (*start && strchr("!&%@`|", *start))
        return "; quote a value that starts with this character";
    if (*start == '"' && strstr(parser->problem, "escape"))
        return "; within single quotes a backslash stays as it is";
    if (g_str_has_prefix(broke, "{n}"))
        return "; a value that holds {n} must be quoted, as in \"a{n}\"";
    if ((*start == '{' || *start == '[') && *broke && strchr("{[?", *broke))
        return "; within brackets, quote a value that holds { [ or ?";
    if (*broke == ':')
        return "; check the indentation, or quote a value that holds ': '";
    if (parser->context && strstr(parser->context, "block"))
        return "; check the indentation";
    return "";
}

static bool refuse_syntax(const yaml_reader *reader, const yaml_parser_t *parser)
{
    ol_error *err = reader->builder->err;
    if (parser->error == YAML_MEMORY_ERROR)
        g_error("out of memory");
    if (parser->error == YAML_READER_ERROR) {
        const char *place = reader->text + parser->problem_offset;
        return ol_fail_at(err, ol_text_position(reader->file, reader->text, place), "%s (U+%04X)",
                          parser->problem, (unsigned)parser->problem_value);
    }
    const char *broke = text_at(reader, parser->problem_mark);
    const char *start = parser->context ? text_at(reader, parser->context_mark) : broke;
    const char *hint = syntax_hint(parser, reader->text, start, broke);
    ol_position at = position(reader, parser->problem_mark);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        return ol_fail_at(err, at, "%s %s that starts on line %zu%s", parser->problem,
                          parser->context, parser->context_mark.line + 1, hint);
    return ol_fail_at(err, at, "%s%s", parser->problem, hint);
}

static ol_subtree *declare_anchor(yaml_reader *reader, const yaml_char_t *name)
{
    if (!name)
        return NULL;
    if (!reader->anchors)
        reader->anchors = g_hash_table_new(g_str_hash, g_str_equal);
    ol_arena *arena = reader->builder->arena;
    ol_subtree *anchor = OL_NEW(arena, ol_subtree);
    g_hash_table_insert(reader->anchors, ol_arena_strdup(arena, (const char *)name), anchor);
    return anchor;
}

static bool read_alias(const yaml_reader *reader, const char *name, ol_position at)
{
    const ol_subtree *anchor = reader->anchors ? g_hash_table_lookup(reader->anchors, name) : NULL;
    if (!anchor)
        return ol_fail_at(reader->builder->err, at,
                          "no anchor &%s comes earlier in this document; if *%s is text, quote it",
                          name, name);
    if (!anchor->node)
        return ol_fail_at(
            reader->builder->err, at,
            "the alias *%s lies within its own anchor, so it is past any nesting limit", name);
    return ol_builder_alias(reader->builder, *anchor, at);
}

/* YAML's own tags are harmless. Any other is most likely a negation, such as `rack: !a`. */
static bool check_tag(const yaml_reader *reader, const yaml_char_t *tag, ol_position at)
{
    static const char *const known[] = {YAML_STR_TAG, YAML_INT_TAG,  YAML_FLOAT_TAG, YAML_BOOL_TAG,
                                        YAML_SEQ_TAG, YAML_NULL_TAG, YAML_MAP_TAG,   NULL};
    return !tag || g_strv_contains(known, (const char *)tag) ||
           ol_fail_at(reader->builder->err, at,
                      "unknown tag '%s'; a value that starts with ! must be quoted", tag);
}

static bool has_curly_quotes(const char *text)
{
    return text[0] == "“"[0] && ((g_str_has_prefix(text, "“") && g_str_has_suffix(text, "”")) ||
                                 (g_str_has_prefix(text, "‘") && g_str_has_suffix(text, "’")));
}

static bool read_scalar(yaml_reader *reader, const yaml_event_t *event, ol_position at)
{
    const yaml_char_t *tag = event->data.scalar.tag;
    ol_node scalar = {OL_NODE_SCALAR,
                      .quoted = tag ? strcmp((const char *)tag, YAML_STR_TAG) == 0
                                    : event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE,
                      .length = (uint32_t)event->data.scalar.length, .at = at,
                      .text = (const char *)event->data.scalar.value};
    if (!scalar.quoted && has_curly_quotes(scalar.text))
        return ol_fail_at(
            reader->builder->err, at,
            "%s is in typographic quotes, which would count as part of it; use \" or '",
            scalar.text);
    ol_subtree unnamed, *anchor = declare_anchor(reader, event->data.scalar.anchor);
    return check_tag(reader, tag, at) &&
           ol_builder_scalar(reader->builder, scalar, anchor ? anchor : &unnamed);
}

static bool open_node(yaml_reader *reader, ol_node_kind kind, const yaml_char_t *anchor,
                      const yaml_char_t *tag, ol_position at)
{
    if (!check_tag(reader, tag, at) || !ol_builder_open(reader->builder, kind, at))
        return false;
    reader->open_anchors[reader->builder->depth - 1] = declare_anchor(reader, anchor);
    return true;
}

static bool read_event(yaml_reader *reader, const yaml_event_t *event)
{
    ol_position at = position(reader, event->start_mark);
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(reader, event, at);
    case YAML_ALIAS_EVENT:
        return read_alias(reader, (const char *)event->data.alias.anchor, at);
    case YAML_SEQUENCE_START_EVENT:
        return open_node(reader, OL_NODE_LIST, event->data.sequence_start.anchor,
                         event->data.sequence_start.tag, at);
    case YAML_MAPPING_START_EVENT:
        return open_node(reader, OL_NODE_MAP, event->data.mapping_start.anchor,
                         event->data.mapping_start.tag, at);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: {
        ol_subtree unnamed, *anchor = reader->open_anchors[reader->builder->depth - 1];
        return ol_builder_close(reader->builder, anchor ? anchor : &unnamed);
    }
    case YAML_DOCUMENT_END_EVENT:
        g_clear_pointer(&reader->anchors, g_hash_table_unref);
        return true;
    default:
        return true;
    }
}

bool ol_builder_read_yaml(ol_builder *builder, const char *text, const char *file)
{
    yaml_reader reader = {.builder = builder, .text = text, .file = file};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        g_error("out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    bool sound = true;
    for (bool ended = false; sound && !ended;) {
        yaml_event_t event;
        sound = yaml_parser_parse(&parser, &event) ? read_event(&reader, &event)
                                                   : refuse_syntax(&reader, &parser);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    g_clear_pointer(&reader.anchors, g_hash_table_unref);
    return sound;
}
