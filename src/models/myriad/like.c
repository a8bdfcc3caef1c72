#include "models/myriad/like.h"

#include "models/myriad/java_regex.h"
#include "support/units.h"

#include <string.h>

enum { MAX_STEPS = 100000 }; /* Of one match. */

const ol_like *ol_like_new(ol_arena *arena, const char *attribute, const char *regex, ol_error *err)
{
    g_autofree char *pcre = ol_java_regex_to_pcre(regex);
    /* By itself first, since "a)(b" would be good within brackets. \E ends an open \Q. */
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) alone = g_regex_new(pcre, 0, 0, &cause);
    g_autofree char *anchored =
        g_strdup_printf("(*LIMIT_MATCH=%d)\\A(?:%s\\E)\\z", MAX_STEPS, pcre);
    GRegex *whole = alone ? g_regex_new(anchored, 0, 0, &cause) : NULL;
    if (!whole) {
        const char *detail = g_strrstr(cause->message, ": ");
        ol_error_set(err, "'%s' is not a regular expression%s", regex, detail ? detail : "");
        return NULL;
    }
    ol_like *like = OL_NEW(arena, ol_like);
    *like = (ol_like){ol_arena_strdup(arena, attribute), ol_arena_strdup(arena, regex),
                      ol_arena_adopt(arena, whole, (GDestroyNotify)g_regex_unref)};
    return like;
}

const ol_like *ol_like_parse(ol_arena *arena, const char *text, ol_error *err)
{
    g_auto(GStrv) sides = g_strsplit(text, " LIKE ", 3);
    if (g_strv_length(sides) != 2 || !*sides[0] || !*sides[1]) {
        ol_error_set(err, "a constraint is one 'NAME LIKE REGEX', not '%s'", text);
        return NULL;
    }
    return ol_like_new(arena, sides[0], sides[1], err);
}

bool ol_like_equal(const ol_like *a, const ol_like *b)
{
    return a && b && strcmp(a->attribute, b->attribute) == 0 && strcmp(a->regex, b->regex) == 0;
}

char *ol_fold_case(const char *text)
{
    return g_str_is_ascii(text) || !g_utf8_validate(text, -1, NULL) ? g_ascii_strdown(text, -1)
                                                                    : g_utf8_casefold(text, -1);
}

static ol_like_outcome matches(const ol_like *like, const char *value)
{
    g_autoptr(GError) cause = NULL;
    if (g_utf8_validate(value, -1, NULL) &&
        g_regex_match_full(like->whole, value, -1, 0, 0, NULL, &cause))
        return OL_LIKE_MATCH;
    return cause ? OL_LIKE_PAST_LIMIT : OL_LIKE_MISMATCH;
}

ol_like_outcome ol_like_match(const ol_like *like, const char *hostname,
                              ol_attribute_list attributes)
{
    g_autofree char *wanted = ol_fold_case(like->attribute);
    if (strcmp(wanted, "hostname") == 0)
        return matches(like, hostname);

    for (size_t i = 0; i < attributes.n; i++) {
        const ol_attribute *attribute = attributes.items[i];
        g_autofree char *name = ol_fold_case(attribute->name);
        if (strcmp(name, wanted) != 0)
            continue;
        if (attribute->type == OL_VALUE(TEXT))
            return matches(like, attribute->text ? attribute->text->value : "");
        if (attribute->type != OL_VALUE(SCALAR))
            break;
        return matches(like,
                       ol_java_double_text(attribute->scalar ? attribute->scalar->value : 0).text);
    }
    return OL_LIKE_MISMATCH;
}
