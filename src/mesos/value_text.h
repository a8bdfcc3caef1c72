/* The value of a resource or attribute as text, whose look decides its type. */
#ifndef OL_MESOS_VALUE_TEXT_H
#define OL_MESOS_VALUE_TEXT_H

#include "mesos/messages.h"

/* Only the field for `type` is set. */
typedef struct {
    Mesos__V1__Value__Type type;
    Mesos__V1__Value__Scalar *scalar;
    Mesos__V1__Value__Ranges *ranges;
    Mesos__V1__Value__Set *set;
    Mesos__V1__Value__Text *text;
} ol_value;

/* Ranges come out sorted and merged. The value lives in `arena`; errors carry no position. */
bool ol_value_parse(ol_arena *arena, const char *text, ol_value *value, ol_error *err);

void ol_value_write(GString *out, ol_value value);

#endif
