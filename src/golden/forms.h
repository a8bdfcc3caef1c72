/* Where the notation departs from `name=value` for every field. */
#ifndef OL_GOLDEN_FORMS_H
#define OL_GOLDEN_FORMS_H

#include "mesos/messages.h"

/* Fields are named by their offsets in the message, none of which is 0. */
typedef struct {
    const ProtobufCMessageDescriptor *type;
    /* Starts its line in place of the field's name. */
    const char *label;
    /* Fields that come first, each after a fixed text in place of its name. */
    struct ol_lead {
        size_t field;
        const char *before;
    } leads[3];
    /* A message whose fields are written as if they were this one's. */
    size_t spliced;
    /* Its first lead is a type, and the message named after that is spliced. */
    bool tagged;
    bool (*hides)(const void *message, size_t field);
} ol_form;

/* Never NULL. */
const ol_form *ol_form_of(const ProtobufCMessageDescriptor *type);

#endif
