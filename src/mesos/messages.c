#include "mesos/messages.h"

#include "mesos/message_fields.h"

#include <string.h>

void *ol_message_new(ol_arena *arena, const ProtobufCMessageDescriptor *type)
{
    ProtobufCMessage *message = ol_arena_alloc(arena, 1, type->sizeof_message);
    type->message_init(message);
    return message;
}

void *ol_id_new(ol_arena *arena, const ProtobufCMessageDescriptor *type, const char *value)
{
    void *id = ol_message_new(arena, type);
    OL_MEMBER(const char *, id, type->fields[0].offset) = value;
    return id;
}

/* Replaces what a slot points to with a copy. */
static void copy_value(ol_arena *arena, const ol_field *field, void *slot)
{
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        *(void **)slot = ol_message_copy(arena, *(void **)slot);
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        *(char **)slot = ol_arena_strdup(arena, *(char **)slot);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        ProtobufCBinaryData *bytes = slot;
        bytes->data = ol_arena_copy(arena, bytes->data, bytes->len, 1);
    }
}

static void copy_unknown_fields(ol_arena *arena, ProtobufCMessage *copy)
{
    ProtobufCMessageUnknownField *unknown =
        ol_arena_copy(arena, copy->unknown_fields, copy->n_unknown_fields, sizeof *unknown);
    for (size_t i = 0; i < copy->n_unknown_fields; i++)
        unknown[i].data = ol_arena_copy(arena, unknown[i].data, unknown[i].len, 1);
    copy->unknown_fields = unknown;
}

void *ol_message_copy(ol_arena *arena, const void *message)
{
    if (!message)
        return NULL;
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)message)->descriptor;
    ProtobufCMessage *copy = ol_arena_copy(arena, message, 1, type->sizeof_message);
    OL_EACH_FIELD (field, type) {
        size_t count = ol_field_count(copy, field);
        if (ol_field_is_repeated(field)) {
            void **items = &OL_MEMBER(void *, copy, field->offset);
            *items = count ? ol_arena_copy(arena, *items, count, ol_field_size(field)) : NULL;
        }
        for (size_t i = 0; i < count; i++)
            copy_value(arena, field, ol_field_slot(copy, field, i));
    }
    if (copy->n_unknown_fields)
        copy_unknown_fields(arena, copy);
    return copy;
}

bool ol_bytes_equal(ol_bytes a, ol_bytes b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static bool values_equal(const ol_field *field, const void *a, const void *b)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return ol_message_equal(*(void *const *)a, *(void *const *)b);
    case PROTOBUF_C_TYPE_STRING:
        return g_strcmp0(*(char *const *)a, *(char *const *)b) == 0;
    case PROTOBUF_C_TYPE_BOOL:
        return !*(const protobuf_c_boolean *)a == !*(const protobuf_c_boolean *)b;
    case PROTOBUF_C_TYPE_BYTES: {
        const ProtobufCBinaryData *x = a, *y = b;
        return ol_bytes_equal((ol_bytes){x->data, x->len}, (ol_bytes){y->data, y->len});
    }
    default:
        return memcmp(a, b, ol_field_size(field)) == 0;
    }
}

static bool unknown_fields_equal(const ProtobufCMessage *a, const ProtobufCMessage *b)
{
    if (a->n_unknown_fields != b->n_unknown_fields)
        return false;
    for (size_t i = 0; i < a->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *x = &a->unknown_fields[i], *y = &b->unknown_fields[i];
        if (x->tag != y->tag || x->wire_type != y->wire_type ||
            !ol_bytes_equal((ol_bytes){x->data, x->len}, (ol_bytes){y->data, y->len}))
            return false;
    }
    return true;
}

bool ol_message_equal(const void *a, const void *b)
{
    if (a == b || !a || !b)
        return a == b;
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)a)->descriptor;
    if (type != ((const ProtobufCMessage *)b)->descriptor)
        return false;
    OL_EACH_FIELD (field, type) {
        size_t count = ol_field_count(a, field);
        if (count != ol_field_count(b, field))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (!values_equal(field, ol_field_slot(a, field, i), ol_field_slot(b, field, i)))
                return false;
        }
    }
    return unknown_fields_equal(a, b);
}

ol_bytes ol_message_pack(ol_arena *arena, const void *message)
{
    uint8_t *data = ol_arena_alloc(arena, protobuf_c_message_get_packed_size(message), 1);
    return (ol_bytes){data, protobuf_c_message_pack(message, data)};
}

const char *ol_enum_name(const ProtobufCEnumDescriptor *type, int value)
{
    const ProtobufCEnumValue *found = protobuf_c_enum_descriptor_get_value(type, value);
    return found ? found->name : "UNKNOWN";
}

bool ol_task_state_is_terminal(ol_task_state state)
{
    switch (state) {
    case OL_TASK(FINISHED):
    case OL_TASK(FAILED):
    case OL_TASK(KILLED):
    case OL_TASK(ERROR):
    case OL_TASK(LOST):
    case OL_TASK(DROPPED):
    case OL_TASK(GONE):
    case OL_TASK(GONE_BY_OPERATOR):
        return true;
    default:
        return false;
    }
}
