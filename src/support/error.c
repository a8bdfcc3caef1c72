#include "support/error.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 96 };

static void format_message(ol_error *err, const char *format, va_list arguments)
{
    ol_error fresh; /* An argument may be the old message. */
    int length = vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    if (length >= (int)sizeof fresh.message) {
        char *cut = g_utf8_find_prev_char(fresh.message, fresh.message + sizeof fresh.message - 3);
        memcpy(cut ? cut : fresh.message, "...", sizeof "...");
    }
    g_strlcpy(err->message, fresh.message, sizeof err->message);
}

void ol_error_set(ol_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_message(err, format, arguments);
    va_end(arguments);
}

void ol_error_wrap(ol_error *err, const char *format, ...)
{
    ol_error context;
    va_list arguments;
    va_start(arguments, format);
    format_message(&context, format, arguments);
    va_end(arguments);
    ol_error_set(err, "%s: %s", context.message, err->message);
}

void ol_error_locate(ol_error *err, ol_position at)
{
    if (at.file && at.line)
        ol_error_wrap(err, "%s:%u:%u", at.file, at.line, at.column);
    else if (at.file)
        ol_error_wrap(err, "%s", at.file);
}

/* Edits needed to turn one word into the other. Case is free, and a swap is one edit. */
static size_t edit_distance(const char *a, size_t n, const char *b, size_t m)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= n; i++) {
        for (size_t j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            int best = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[n][m];
}

const char *ol_nearest(const char *word, const char *const *choices)
{
    size_t length = strlen(word);
    const char *nearest = NULL;
    size_t too_far = MIN(length / 3 + 2, length);
    for (; *choices && length <= LONGEST_WORD; choices++) {
        size_t distance = edit_distance(word, length, *choices, strnlen(*choices, LONGEST_WORD));
        if (distance < too_far) {
            too_far = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

void ol_error_unknown(ol_error *err, const char *what, const char *word, const char *const *choices)
{
    const char *nearest = ol_nearest(word, choices);
    if (nearest) {
        ol_error_set(err, "unknown %s '%s'; did you mean '%s'?", what, word, nearest);
    } else if (choices[0]) {
        char *all = g_strjoinv(", ", (char **)choices);
        ol_error_set(err, "unknown %s '%s'; expected one of: %s", what, word, all);
        g_free(all);
    } else {
        ol_error_set(err, "unknown %s '%s'; none is expected here", what, word);
    }
}
