/* How trace.txt writes values within a line. */
#ifndef OL_GOLDEN_VALUES_H
#define OL_GOLDEN_VALUES_H

#include "mesos/message_fields.h"

/* Stands before each offer id, for the folding of rounds. Users' text never holds one. */
#define OL_OFFER_MARK '\x01'

/* Appends `text` bare if it is one plain word, and otherwise in quotes. */
void ol_notation_write_word(GString *out, const char *text);
void ol_notation_write_offer_id(GString *out, const char *id);
void ol_notation_write_uuid(GString *out, ProtobufCBinaryData uuid);

/* A field that is set: as "a,b", as "[a,b]", and as " name=[a,b]". */
void ol_notation_write_values(GString *out, const ProtobufCMessage *message, const ol_field *field);
void ol_notation_write_field(GString *out, const ProtobufCMessage *message, const ol_field *field);
void ol_notation_write_named(GString *out, const ProtobufCMessage *message, const ol_field *field);

/* Fields that a newer client sent, and that our descriptors lack. */
void ol_notation_write_unknown(GString *out, const ProtobufCMessage *message);

static inline const ol_field *ol_fields_end(const ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    return type->fields ? type->fields + type->n_fields : NULL;
}

/* Such a message, an id for one, is written as its only field. */
static inline bool ol_is_wrapper(const ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    return type->n_fields == 1 && !message->n_unknown_fields &&
           ol_field_count(message, type->fields);
}

#endif
