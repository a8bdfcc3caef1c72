/* Messages that a user's C code has built may be anything, and the rest of offerlab trusts them. */
#include "mesos/message_fields.h"

#include "support/limits.h"

static bool check_message(const ProtobufCMessageDescriptor *type, const ProtobufCMessage *message,
                          const ol_field_path *path, int depth, ol_error *err);

#define fail_on(path, err, ...)                                                                    \
    (ol_error_set(err, __VA_ARGS__), ol_field_path_wrap(path, err), ol_false())

static bool check_value(const void *slot, const ol_field_path *path, int depth, ol_error *err)
{
    const ol_field *field = path->field;
    const ProtobufCBinaryData *bytes = slot;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return check_message(field->descriptor, *(void *const *)slot, path, depth + 1, err);
    case PROTOBUF_C_TYPE_STRING:
        return *(char *const *)slot || fail_on(path, err, "the text is NULL");
    case PROTOBUF_C_TYPE_BYTES:
        return bytes->data || !bytes->len || fail_on(path, err, "the bytes are NULL");
    case PROTOBUF_C_TYPE_ENUM:
        return protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)slot) ||
               fail_on(path, err, "%d is not one of its values", *(const int *)slot);
    default:
        return true;
    }
}

static bool check_message(const ProtobufCMessageDescriptor *type, const ProtobufCMessage *message,
                          const ol_field_path *path, int depth, ol_error *err)
{
    if (depth > OL_MAX_NESTING)
        return ol_fail(err, "past the nesting limit of %d", OL_MAX_NESTING);
    if (!message || !type)
        return fail_on(path, err, "the message is NULL, or was not set up by its INIT macro");
    if (message->descriptor != type)
        return fail_on(path, err, "the message was not set up by the INIT macro of %s",
                       type->c_name);
    uint64_t seen = 0;
    OL_EACH_FIELD (field, type) {
        ol_field_path here = {path, field, 0};
        size_t count = ol_field_count(message, field);
        if (count && ol_field_is_repeated(field) && !OL_MEMBER(void *, message, field->offset))
            return fail_on(&here, err, "the list is NULL");
        for (; here.index < count; here.index++) {
            if (!check_value(ol_field_slot(message, field, here.index), &here, depth, err))
                return false;
        }
        seen |= count ? ol_field_bit(type, field) : 0;
    }
    if (ol_fields_require(type, seen, err))
        return true;
    ol_field_path_wrap(path, err);
    return false;
}

bool ol_message_check(const ProtobufCMessageDescriptor *type, const void *message, ol_error *err)
{
    return check_message(type, message, NULL, 1, err);
}
