/* Reading users' files. The path "-" is standard input, and every error names the file. */
#ifndef OL_SUPPORT_FILE_H
#define OL_SUPPORT_FILE_H

#include "support/arena.h"
#include "support/error.h"

typedef struct {
    const uint8_t *data;
    size_t length;
} ol_bytes;

/* How messages name `path`. */
const char *ol_file_label(const char *path);

/* Whether both paths lead to one file that exists. */
bool ol_is_same_file(const char *a, const char *b);

/* Reads the whole file into the arena, with a NUL after it. A file past `limit` bytes is refused
 * in a message that names the limit and `what` it applies to ("a scenario"). */
bool ol_file_read(ol_arena *arena, const char *path, size_t limit, const char *what,
                  ol_bytes *bytes, ol_error *err);

/* As ol_file_read, then ol_text_decode. */
const char *ol_file_read_text(ol_arena *arena, const char *path, size_t limit, const char *what,
                              ol_error *err);

/* Gives valid UTF-8 without a byte order mark, from UTF-8 or from UTF-16 that has one. `bytes`
 * has a NUL after it, and the result may point into it. NULL if it is not such text. */
const char *ol_text_decode(ol_arena *arena, ol_bytes bytes, const char *file, ol_error *err);

/* Where `place` is within `text`, the column counted in characters. */
ol_position ol_text_position(const char *file, const char *text, const char *place);

#endif
