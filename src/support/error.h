/* Errors that point into the user's file. */
#ifndef OL_SUPPORT_ERROR_H
#define OL_SUPPORT_ERROR_H

#include <glib.h>
#include <offerlab/error.h>
#include <stdbool.h>
#include <stdint.h>

/* Lines and columns count from 1. Line 0 means the file as a whole, and no file means nowhere. */
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t column;
} ol_position;

void ol_error_set(ol_error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts "context: " before the message. */
void ol_error_wrap(ol_error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts "file:line:column: " before the message. */
void ol_error_locate(ol_error *err, ol_position at);

/* These fill or extend `err` and are false, for `return ol_fail(...)`. They are macros so that
 * compilers and analysers see the false. */
#define ol_fail(err, ...) (ol_error_set(err, __VA_ARGS__), ol_false())
#define ol_fail_at(err, at, ...) (ol_error_set(err, __VA_ARGS__), ol_fail_located(err, at))
#define ol_fail_within(err, ...) (ol_error_wrap(err, __VA_ARGS__), ol_false())
#define ol_fail_located(err, at) (ol_error_locate(err, at), ol_false())

static inline bool ol_false(void)
{
    return false;
}

/* Sets "unknown WHAT 'word'", followed by the nearest of the NULL-terminated `choices`, or by
 * all of them when none is near. */
void ol_error_unknown(ol_error *err, const char *what, const char *word,
                      const char *const *choices);

/* The choice that `word` is most likely a misspelling of, or NULL. */
const char *ol_nearest(const char *word, const char *const *choices);

#endif
