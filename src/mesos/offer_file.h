/* A user's file of offers in JSON: one offer, an array of them, or JSON Lines. */
#ifndef OL_MESOS_OFFER_FILE_H
#define OL_MESOS_OFFER_FILE_H

#include "mesos/messages.h"

/* `scratch` holds the offer, and is emptied after the call. An error is given the offer's place. */
typedef bool ol_offer_visitor(void *context, ol_arena *scratch, const ol_offer *offer,
                              ol_error *err);

/* Shows `visit` each offer of `text` in turn, up to the first failure. */
bool ol_offer_file_visit(const char *text, const char *file, ol_offer_visitor *visit, void *context,
                         ol_error *err);

#endif
