/* Quoting the lines of a scenario file. */
#ifndef OL_REPORT_SOURCE_H
#define OL_REPORT_SOURCE_H

#include "support/file.h"

/* The last file that was quoted, which threads may share. Start with only `arena` set: nothing is
 * read until it is needed. */
typedef struct {
    ol_arena *arena;
    GMutex lock;
    const char *path;
    const char **lines;
    size_t n_lines;
} ol_source;

/* Appends the line at `at` with a caret below it, or nothing if the file cannot be read again. */
void ol_source_quote(ol_source *source, GString *out, ol_position at, const char *indent);

#endif
