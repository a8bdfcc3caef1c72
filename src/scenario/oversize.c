/* Every node but a root is announced by a mark: a dash, a colon, a comma or a bracket. Counting
 * those outside quotes, comments and block texts does not overstate their number. */
#include "scenario/oversize.h"

#include "support/file.h"

#include <string.h>

typedef struct {
    const char *text, *next;
    const char *line; /* Its first character that is not a space. */
    size_t indent;
    size_t flow; /* How many brackets are open. */
    bool in_word;
} scanner;

static void start_line(scanner *s, const char *start)
{
    s->indent = strspn(start, " ");
    s->next = s->line = start + s->indent;
    s->in_word = false;
}

static const char *end_of_quoted(const char *c)
{
    char quote = *c++;
    while (*c && *c != quote)
        c += quote == '"' && c[0] == '\\' && c[1] ? 2 : 1;
    return *c ? c + 1 : c;
}

/* The end of the lines after `c` that are blank or indented further than `indent`. */
static const char *end_of_block_text(const char *c, size_t indent)
{
    for (c += strcspn(c, "\n"); *c; c += 1 + strcspn(c + 1, "\n")) {
        size_t blanks = strspn(c + 1, " \r");
        if (blanks <= indent && c[1 + blanks] != '\n')
            break;
    }
    return c;
}

static bool is_mark(const scanner *s, const char *c)
{
    bool before_blank = (uint8_t)c[1] <= ' ';
    switch (*c) {
    case '[':
    case '{':
        return !s->in_word;
    case ']':
    case '}':
    case ',':
        return s->flow;
    case ':':
        return before_blank || (s->flow && !s->in_word);
    case '-':
        return before_blank && !s->in_word;
    default:
        return false;
    }
}

/* NULL at the end of the text. */
static const char *next_mark(scanner *s)
{
    while (*s->next) {
        const char *c = s->next++;
        if (g_ascii_isalnum(*c)) {
            while (g_ascii_isalnum(*s->next))
                s->next++;
            s->in_word = true;
        } else if (is_mark(s, c)) {
            s->flow += *c == '[' || *c == '{';
            s->flow -= *c == ']' || *c == '}';
            s->in_word = false;
            return c;
        } else if (*c == '\n' || *c == '\r') {
            start_line(s, c + 1);
        } else if (*c == '#' && (c == s->text || (uint8_t)c[-1] <= ' ')) {
            s->next = c + strcspn(c, "\r\n");
        } else if (!s->in_word && (*c == '"' || *c == '\'')) {
            s->next = end_of_quoted(c);
        } else if (!s->in_word && !s->flow && (*c == '|' || *c == '>')) {
            s->next = end_of_block_text(c, s->indent);
        } else if (!s->in_word && *c == '&') {
            s->next = c + strcspn(c, " \t\r\n");
        } else if (*c != ' ' && *c != '\t') {
            s->in_word = true;
        }
    }
    return NULL;
}

static size_t nodes_announced(const scanner *s, const char *mark)
{
    switch (*mark) {
    case '[':
        return mark[1 + strspn(mark + 1, " \t\r\n")] != ']';
    case '{':
        return mark[1 + strspn(mark + 1, " \t\r\n")] != '}';
    case ':':
        return s->flow ? 1 : 2;
    default:
        return *mark == ',' || *mark == '-';
    }
}

/* The list under a scenario's key `agents`, while the scanner is within it. */
typedef struct {
    enum { ELSEWHERE, AFTER_KEY, IN_BRACKETS, IN_DASHES } place;
    size_t level; /* The `flow` of its commas, or the `indent` of its dashes. */
    size_t n_items;
} agent_list;

static bool is_agents_key(const scanner *s, const char *colon)
{
    const char *end = colon - (colon > s->text && (colon[-1] == '"' || colon[-1] == '\''));
    size_t length = strlen("agents");
    if (*colon != ':' || s->flow > 1 || (size_t)(end - s->text) < length ||
        memcmp(end - length, "agents", length) != 0)
        return false;
    const char *key = end - length;
    return s->flow ? strchr("{, \"'", key[-1]) != NULL
                   : !s->indent && key == s->line + (colon - end);
}

static void count_agents(agent_list *list, const scanner *s, const char *mark)
{
    if (list->place == AFTER_KEY && *mark == '[')
        *list = (agent_list){IN_BRACKETS, s->flow, 1};
    else if (list->place == AFTER_KEY && *mark == '-')
        *list = (agent_list){IN_DASHES, s->indent, 1};
    else if (list->place == IN_BRACKETS && s->flow >= list->level)
        list->n_items +=
            s->flow == list->level && *mark == ',' && mark[1 + strspn(mark + 1, " \t\r\n")] != ']';
    else if (list->place == IN_DASHES && (s->flow || s->indent || *s->line == '-'))
        list->n_items += *mark == '-' && mark == s->line && s->indent == list->level;
    else
        *list = (agent_list){.place = is_agents_key(s, mark) ? AFTER_KEY : ELSEWHERE};
}

bool ol_oversize_check(const char *text, const char *file, ol_error *err)
{
    if (strnlen(text, OL_MAX_AGENTS) < OL_MAX_AGENTS)
        return true;
    scanner s = {.text = text};
    start_line(&s, text);
    agent_list agents = {.place = ELSEWHERE};
    size_t n_nodes = 0;
    for (const char *mark; s.flow <= OL_MAX_NESTING && (mark = next_mark(&s));) {
        n_nodes += nodes_announced(&s, mark);
        count_agents(&agents, &s, mark);
        if (n_nodes > OL_MAX_NODES)
            return ol_fail_at(err, ol_text_position(file, text, mark), OL_TOO_MANY_NODES);
        if (agents.n_items > OL_MAX_AGENTS)
            return ol_fail_at(err, ol_text_position(file, text, mark), OL_TOO_MANY_AGENTS);
    }
    return true;
}
