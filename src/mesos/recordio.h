/* RecordIO, the framing of Mesos's event stream: a length in decimal, a newline, the record. */
#ifndef OL_MESOS_RECORDIO_H
#define OL_MESOS_RECORDIO_H

#include "support/file.h"

void ol_recordio_write(GString *out, ol_bytes record);

/* Cuts a stream that arrives in pieces of any size into records of at most `limit` bytes. */
typedef struct ol_recordio_reader ol_recordio_reader;

ol_recordio_reader *ol_recordio_reader_new(size_t limit);
void ol_recordio_reader_free(ol_recordio_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ol_recordio_reader, ol_recordio_reader_free)

void ol_recordio_feed(ol_recordio_reader *reader, ol_bytes piece);

typedef enum { OL_RECORDIO_RECORD, OL_RECORDIO_WAITING, OL_RECORDIO_BROKEN } ol_recordio_result;

/* Takes the next whole record, which lasts until the next feed. A broken stream stays broken. */
ol_recordio_result ol_recordio_next(ol_recordio_reader *reader, ol_bytes *record, ol_error *err);

#endif
