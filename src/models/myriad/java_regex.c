#include "models/myriad/java_regex.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Each function takes the place where its construct starts, and returns the place after it. */

/* NULL unless it is one of Java's names for POSIX classes. */
static const char *put_posix_class(GString *out, const char *at, bool in_class)
{
    static const char *const names[] = {"{Lower}", "{Upper}",  "{ASCII}", "{Alpha}", "{Digit}",
                                        "{Alnum}", "{Punct}",  "{Graph}", "{Print}", "{Blank}",
                                        "{Cntrl}", "{XDigit}", "{Space}"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (strncmp(at + 2, names[i], strlen(names[i])) != 0)
            continue;
        g_autofree char *name = g_ascii_strdown(names[i] + 1, (gssize)strlen(names[i]) - 2);
        g_string_append_printf(out, in_class ? "[:%s%s:]" : "[[:%s%s:]]", at[1] == 'P' ? "^" : "",
                               name);
        return at + 2 + strlen(names[i]);
    }
    return NULL;
}

static const char *put_escape(GString *out, const char *at, bool in_class)
{
    const char *end = at + (at[1] ? 2 : 1);
    if (at[1] == 'u' && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]) &&
        g_ascii_isxdigit(at[4]) && g_ascii_isxdigit(at[5])) {
        g_string_append_printf(out, "\\x{%.4s}", end);
        return end + 4;
    }
    if (at[1] == 'p' || at[1] == 'P') {
        const char *after = put_posix_class(out, at, in_class);
        if (after)
            return after;
        end += *end == '{' ? strcspn(end, "}") : 0;
        end += *end != '\0';
    } else if (at[1] == 'Q') {
        while (*end && !(end[-1] == '\\' && *end == 'E'))
            end++;
        end += *end != '\0';
    }
    g_string_append_len(out, at, end - at);
    return end;
}

/* The members of a class, up to its end, a class within it, or "&&". */
static const char *put_members(GString *out, const char *at, bool is_first)
{
    for (; *at && *at != '[' && (*at != ']' || is_first) && strncmp(at, "&&", 2) != 0;
         is_first = false) {
        if (*at != '\\') {
            g_string_append(out, strchr("]^:.=", *at) ? "\\" : "");
            g_string_append_c(out, *at++);
            continue;
        }
        bool is_set = at[1] && strchr("dDhHsSvVwWpP", at[1]);
        at = put_escape(out, at, true);
        if (is_set && *at == '-') /* No range can start at a set. */
            g_string_append_c(out, '\\');
    }
    return at;
}

/* PCRE's classes neither nest nor intersect, so such a class becomes any one character that
 * passes a lookahead for each side of "&&". A side is a choice that starts with "never". */
static const char *put_compound_class(GString *out, const char *at)
{
    g_autoptr(GString) members = g_string_new(NULL);
    size_t depth = 0;
    do {
        bool opens = *at == '[';
        if (opens) {
            bool negated = *++at == '^';
            at += negated;
            g_string_append_printf(out, "%s(?:(?%c(?=(?!)", depth++ ? "|" : "",
                                   negated ? '!' : '=');
        } else if (*at == '&') {
            at += 2;
            g_string_append(out, ")(?=(?!)");
        } else {
            at++;
            g_string_append(out, "))(?s:.))");
            if (--depth == 0)
                return at;
        }
        at = put_members(g_string_truncate(members, 0), at, opens);
        if (members->len > 0)
            g_string_append_printf(out, "|[%s]", members->str);
    } while (*at);
    g_string_append_c(out, '['); /* Left open, for PCRE to say so. */
    return at;
}

static const char *put_class(GString *out, const char *at)
{
    size_t start = out->len;
    bool negated = at[1] == '^';
    const char *end =
        put_members(g_string_append(out, negated ? "[^" : "["), at + 1 + negated, true);
    if (*end != ']')
        return put_compound_class(g_string_truncate(out, start), at);
    g_string_append_c(out, ']');
    return end + 1;
}

char *ol_java_regex_to_pcre(const char *java)
{
    GString *out = g_string_new(NULL);
    for (const char *at = java; *at;) {
        if (*at == '\\')
            at = put_escape(out, at, false);
        else if (*at == '[')
            at = put_class(out, at);
        else
            g_string_append_c(out, *at++);
    }
    return g_string_free(out, false);
}
