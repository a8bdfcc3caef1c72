#include "mesos/recordio.h"

enum { MOST_DIGITS = 20 };

struct ol_recordio_reader {
    GString *buffer;
    size_t taken; /* Bytes at the buffer's start that were handed out. */
    size_t limit;
};

void ol_recordio_write(GString *out, ol_bytes record)
{
    g_string_append_printf(out, "%zu\n", record.length);
    g_string_append_len(out, (const char *)record.data, (gssize)record.length);
}

ol_recordio_reader *ol_recordio_reader_new(size_t limit)
{
    ol_recordio_reader reader = {.buffer = g_string_new(NULL), .limit = MIN(limit, SIZE_MAX / 16)};
    return g_memdup2(&reader, sizeof reader);
}

void ol_recordio_reader_free(ol_recordio_reader *reader)
{
    if (reader)
        g_string_free(reader->buffer, true);
    g_free(reader);
}

void ol_recordio_feed(ol_recordio_reader *reader, ol_bytes piece)
{
    /* Waiting until half is spent keeps the moving linear. */
    if (reader->taken > reader->buffer->len / 2) {
        g_string_erase(reader->buffer, 0, (gssize)reader->taken);
        reader->taken = 0;
    }
    g_string_append_len(reader->buffer, (const char *)piece.data, (gssize)piece.length);
}

ol_recordio_result ol_recordio_next(ol_recordio_reader *reader, ol_bytes *record, ol_error *err)
{
    const char *start = reader->buffer->str + reader->taken, *at = start;
    const char *end = reader->buffer->str + reader->buffer->len;
    size_t length = 0;
    for (; at < end && g_ascii_isdigit(*at) && at - start < MOST_DIGITS; at++) {
        length = 10 * length + (size_t)(*at - '0');
        if (length > reader->limit) {
            ol_error_set(err, "a record is past the size limit of %zu bytes", reader->limit);
            return OL_RECORDIO_BROKEN;
        }
    }
    if (at < end && (at == start || *at != '\n')) {
        ol_error_set(err, "expected a record's length, found the byte 0x%02x", (guchar)*at);
        return OL_RECORDIO_BROKEN;
    }
    if ((size_t)(end - at) <= length)
        return OL_RECORDIO_WAITING;
    *record = (ol_bytes){(const uint8_t *)at + 1, length};
    reader->taken += (size_t)(at - start) + 1 + length;
    return OL_RECORDIO_RECORD;
}
