#include "golden/stamps.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Group 1 is a UUID, group 2 a count since 1970 in seconds, milli-, micro- or nanoseconds. */
static const char pattern[] =
    "([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})"
    "|(?<![0-9])(?<![0-9]\\.)((?:1[5-9]|[23][0-9])[0-9]{8}(?:[0-9]{3}){0,3})(?:\\.[0-9]+)?(?![0-9])"
    "|(?<![0-9])[1-3]\\.[0-9]{7,}[Ee]\\+?(?:0?9|12|15|18)(?![0-9])"
    "|(?<![0-9])20[0-9]{2}[-/][01][0-9][-/][0-3][0-9][T _][0-2][0-9]:[0-5][0-9]:[0-6][0-9]"
    "(?:[.,][0-9]+)?(?:Z|[-+][0-9]{2}:?[0-9]{2})?"
    "|(?<![0-9])20[0-9]{2}[01][0-9][0-3][0-9][-T_]?[0-2][0-9][0-5][0-9][0-6][0-9]Z?(?![0-9])";

struct ol_stamps {
    GRegex *regex;
    GHashTable *numbers;
    unsigned n_uuids, n_times;
};

ol_stamps *ol_stamps_new(void)
{
    ol_stamps *stamps = g_new0(ol_stamps, 1);
    stamps->regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    stamps->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return stamps;
}

void ol_stamps_free(ol_stamps *stamps)
{
    g_regex_unref(stamps->regex);
    g_hash_table_unref(stamps->numbers);
    g_free(stamps);
}

typedef struct {
    const char *start, *end;
    bool is_uuid;
} stamp;

static const char *group_start(const GMatchInfo *match, int group)
{
    int start;
    bool found = g_match_info_fetch_pos(match, group, &start, NULL) && start >= 0;
    return found ? g_match_info_get_string(match) + start : NULL;
}

/* Sizes and limits fall in the same range as the present time, but clocks are seldom so round. */
static bool is_round(const char *digits)
{
    uint64_t number = g_ascii_strtoull(digits, NULL, 10);
    return number % (1 << 20) == 0 || (number + 1) % (1 << 30) == 0 ||
           strncmp(digits + 3, "0000000", 7) == 0;
}

/* NULL for the many texts that plainly hold none. */
static GMatchInfo *search(const ol_stamps *stamps, const char *text)
{
    enum { SHORTEST = 10 };
    GMatchInfo *match = NULL;
    if (strlen(text) >= SHORTEST && strpbrk(text, "-0123456789"))
        g_regex_match(stamps->regex, text, 0, &match);
    return match;
}

static bool next_stamp(GMatchInfo *match, stamp *found)
{
    while (match && g_match_info_matches(match)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        const char *text = g_match_info_get_string(match), *count = group_start(match, 2);
        *found = (stamp){text + start, text + end, group_start(match, 1) != NULL};
        g_match_info_next(match, NULL);
        if (!count || !is_round(count))
            return true;
    }
    return false;
}

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
}

/* What tells one stamp from another. Whether two readings of a clock agree is chance, so a time is
 * known by the word around it, such as a task's id, and one that stands alone is always new. */
static char *identity(const char *text, stamp s)
{
    enum { MAX_AFFIX = 200 };
    const char *start = s.start, *end = s.end;
    if (s.is_uuid)
        return g_ascii_strdown(start, end - start);
    while (start > text && s.start - start < MAX_AFFIX && is_in_word(start[-1]))
        start--;
    while (end - s.end < MAX_AFFIX && is_in_word(*end))
        end++;
    if (start == s.start && end == s.end)
        return NULL;
    return g_strdup_printf("%.*s %.*s", (int)(s.start - start), start, (int)(end - s.start),
                           s.start);
}

void ol_stamps_number(ol_stamps *stamps, GString *out, const char *text)
{
    g_autoptr(GMatchInfo) match = search(stamps, text);
    const char *done = text;
    for (stamp s; next_stamp(match, &s); done = s.end) {
        g_autofree char *key = identity(text, s);
        unsigned number = key ? GPOINTER_TO_UINT(g_hash_table_lookup(stamps->numbers, key)) : 0;
        if (!number)
            number = s.is_uuid ? ++stamps->n_uuids : ++stamps->n_times;
        if (key)
            g_hash_table_insert(stamps->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
        g_string_append_len(out, done, s.start - done);
        g_string_append_printf(out, "<%s-%u>", s.is_uuid ? "uuid" : "time", number);
    }
    g_string_append(out, done);
}

void ol_stamps_blank(const ol_stamps *stamps, GString *out, const char *text, GPtrArray *found)
{
    g_autoptr(GMatchInfo) match = search(stamps, text);
    const char *done = text;
    for (stamp s; next_stamp(match, &s); done = s.end) {
        g_string_append(g_string_append_len(out, done, s.start - done), "<>");
        char *key = identity(text, s);
        if (key)
            g_ptr_array_add(found, key);
    }
    g_string_append(out, done);
}
