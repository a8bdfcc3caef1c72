/* The notation of trace.txt for calls and events. It is driven by the descriptors, so that no
 * field of a call can be left out, and lines break by structure, never by width, so that a masked
 * value cannot move them. docs/goldens.md describes it. */
#ifndef OL_GOLDEN_NOTATION_H
#define OL_GOLDEN_NOTATION_H

#include "mesos/messages.h"

/* Stands before each offer id, for the folding of rounds. Users' text never holds one. */
#define OL_OFFER_MARK '\x01'

/* Appends a call or event, each word after a space, without a final newline. Two calls that differ
 * give different texts. Events leave out what the master fills in by rote. */
void ol_notation_write(GString *out, const void *message);

/* Appends `text` bare if it is one plain word, and otherwise in quotes. */
void ol_notation_write_word(GString *out, const char *text);
void ol_notation_write_offer_id(GString *out, const char *id);
void ol_notation_write_uuid(GString *out, ProtobufCBinaryData uuid);

#endif
