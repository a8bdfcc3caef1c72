/* The notation of trace.txt for calls and events. It is driven by the descriptors, so that no
 * field of a call can be left out, and lines break by structure, never by width, so that a masked
 * value cannot move them. docs/goldens.md describes it. */
#ifndef OL_GOLDEN_NOTATION_H
#define OL_GOLDEN_NOTATION_H

#include "golden/values.h"

/* Appends a call or event, each word after a space, without a final newline. Two calls that differ
 * give different texts. Events leave out what the master fills in by rote. */
void ol_notation_write(GString *out, const void *message);

#endif
