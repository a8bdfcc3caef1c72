#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *ol_file_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

/* Returns 0 or an errno value, EFBIG past the limit. */
static int read_all(ol_arena *arena, int descriptor, size_t limit, ol_bytes *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((uint64_t)status.st_size > limit)
        return EFBIG;

    size_t capacity = S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : 1 << 16, length = 0;
    g_autofree uint8_t *data = g_malloc(capacity);
    for (ssize_t n; (n = read(descriptor, data + length, capacity - length)) != 0;) {
        if (n < 0 && errno != EINTR)
            return errno;
        length += (size_t)MAX(n, 0);
        if (length > limit)
            return EFBIG;
        if (length == capacity) {
            capacity = MIN(2 * capacity, limit + 1);
            data = g_realloc(data, capacity);
        }
    }
    data[length] = '\0';
    *bytes = (ol_bytes){ol_arena_adopt(arena, g_steal_pointer(&data), g_free), length};
    return 0;
}

bool ol_is_same_file(const char *a, const char *b)
{
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool ol_file_read(ol_arena *arena, const char *path, size_t limit, const char *what,
                  ol_bytes *bytes, ol_error *err)
{
    *bytes = (ol_bytes){(const uint8_t *)"", 0};
    bool is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int failure = descriptor < 0 ? errno : read_all(arena, descriptor, limit, bytes);
    if (descriptor >= 0 && !is_stdin)
        close(descriptor);
    if (failure == EFBIG) {
        bool whole_gib = limit % (1 << 30) == 0;
        return ol_fail(err, "%s: past the size limit of %zu %s for %s", ol_file_label(path),
                       limit >> (whole_gib ? 30 : 20), whole_gib ? "GiB" : "MiB", what);
    }
    return !failure || ol_fail(err, "%s: %s", ol_file_label(path), g_strerror(failure));
}

const char *ol_file_read_text(ol_arena *arena, const char *path, size_t limit, const char *what,
                              ol_error *err)
{
    ol_bytes bytes;
    if (!ol_file_read(arena, path, limit, what, &bytes, err))
        return NULL;
    return ol_text_decode(arena, bytes, ol_file_label(path), err);
}

const char *ol_text_decode(ol_arena *arena, ol_bytes bytes, const char *file, ol_error *err)
{
    const char *text = (const char *)bytes.data, *invalid;
    size_t length = bytes.length;
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff")) {
        char *converted = g_convert(text, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL);
        if (!converted) {
            ol_fail(err, "%s: starts as UTF-16 but is not valid UTF-16; save it as UTF-8", file);
            return NULL;
        }
        text = ol_arena_adopt(arena, converted, g_free);
    }
    for (; g_str_has_prefix(text, "\xef\xbb\xbf"); text += 3)
        length -= 3;
    if (g_utf8_validate_len(text, length, &invalid))
        return text;
    ol_fail_at(err, ol_text_position(file, text, invalid),
               "the byte 0x%02x is not UTF-8 text; save the file as UTF-8", (uint8_t)*invalid);
    return NULL;
}

ol_position ol_text_position(const char *file, const char *text, const char *place)
{
    ol_position at = {file, 1, 1};
    for (; text < place; text++) {
        if (*text == '\n' || (*text == '\r' && text[1] != '\n'))
            at = (ol_position){file, at.line + 1, 1};
        else if (((uint8_t)*text & 0xc0) != 0x80)
            at.column++;
    }
    return at;
}
