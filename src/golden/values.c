#include "golden/values.h"

#include "mesos/resources.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static void write_quoted(GString *out, const char *text, size_t length)
{
    g_autoptr(GString) escaped = g_string_sized_new(length + 8);
    for (const char *c = text; c < text + length; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *c);
    }
    ol_text_append_visible(g_string_append_c(out, '"'), escaped->str);
    g_string_append_c(out, '"');
}

void ol_notation_write_word(GString *out, const char *text)
{
    const char *end = text;
    while (g_ascii_isalnum(*end) || (*end && strchr("-_./*@+", *end)))
        end++;
    if (*end || end == text)
        write_quoted(out, text, strlen(text));
    else
        g_string_append_len(out, text, end - text);
}

void ol_notation_write_offer_id(GString *out, const char *id)
{
    ol_notation_write_word(g_string_append_c(out, OL_OFFER_MARK), id);
}

static void write_bytes(GString *out, ProtobufCBinaryData bytes)
{
    const char *text = bytes.len ? (const char *)bytes.data : "";
    if (g_utf8_validate_len(text, bytes.len, NULL)) {
        write_quoted(out, text, bytes.len);
        return;
    }
    g_autofree char *base64 = g_base64_encode(bytes.data, bytes.len);
    g_string_append(g_string_append(out, "base64:"), base64);
}

void ol_notation_write_uuid(GString *out, ProtobufCBinaryData uuid)
{
    if (uuid.len != 16) {
        write_bytes(out, uuid);
        return;
    }
    for (size_t i = 0; i < uuid.len; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10)
            g_string_append_c(out, '-');
        g_string_append_c(out, "0123456789abcdef"[uuid.data[i] >> 4]);
        g_string_append_c(out, "0123456789abcdef"[uuid.data[i] & 15]);
    }
}

/* Every port passes through here, and GLib's printf allocates. */
static void write_unsigned(GString *out, uint64_t number)
{
    if (number >= 10)
        write_unsigned(out, number / 10);
    g_string_append_c(out, (char)('0' + number % 10));
}

static void write_braced(GString *out, const ProtobufCMessage *message);

static void write_value(GString *out, const ol_field *field, const void *slot)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE: {
        const ProtobufCMessage *message = *(ProtobufCMessage *const *)slot;
        if (message->descriptor == &mesos__v1__offer_id__descriptor)
            g_string_append_c(out, OL_OFFER_MARK);
        if (ol_is_wrapper(message))
            ol_notation_write_field(out, message, message->descriptor->fields);
        else
            write_braced(out, message);
        break;
    }
    case PROTOBUF_C_TYPE_STRING:
        ol_notation_write_word(out, *(char *const *)slot);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        if (strcmp(field->name, "uuid") == 0)
            ol_notation_write_uuid(out, *(const ProtobufCBinaryData *)slot);
        else
            write_bytes(out, *(const ProtobufCBinaryData *)slot);
        break;
    case PROTOBUF_C_TYPE_ENUM: {
        const ProtobufCEnumValue *value =
            protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)slot);
        g_string_append(out, value ? value->name : ol_number_text(*(const int *)slot).text);
        break;
    }
    case PROTOBUF_C_TYPE_BOOL:
        g_string_append(out, *(const protobuf_c_boolean *)slot ? "true" : "false");
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        g_string_append(out, ol_number_text(*(const double *)slot).text);
        break;
    case PROTOBUF_C_TYPE_INT64:
        g_string_append_printf(out, "%" PRId64, *(const int64_t *)slot);
        break;
    case PROTOBUF_C_TYPE_UINT64:
        write_unsigned(out, *(const uint64_t *)slot);
        break;
    case PROTOBUF_C_TYPE_UINT32:
        write_unsigned(out, *(const uint32_t *)slot);
        break;
    default:
        g_string_append(out, ol_number_text(*(const int32_t *)slot).text);
    }
}

void ol_notation_write_values(GString *out, const ProtobufCMessage *message, const ol_field *field)
{
    for (size_t i = 0, n = ol_field_count(message, field); i < n; i++)
        write_value(i ? g_string_append_c(out, ',') : out, field, ol_field_slot(message, field, i));
}

void ol_notation_write_unknown(GString *out, const ProtobufCMessage *message)
{
    for (unsigned i = 0; i < message->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
        g_string_append_printf(out, " %s#%" PRIu32 "/%d=", message->descriptor->short_name,
                               field->tag, (int)field->wire_type);
        write_bytes(out, (ProtobufCBinaryData){field->len, field->data});
    }
}

void ol_notation_write_named(GString *out, const ProtobufCMessage *message, const ol_field *field)
{
    g_string_append_c(g_string_append(g_string_append_c(out, ' '), field->name), '=');
    ol_notation_write_field(out, message, field);
}

/* Appends " name=value" for each field that is set, other than two that are named by offset. */
static void write_others(GString *out, const ProtobufCMessage *message, size_t one, size_t other)
{
    for (const ol_field *field = message->descriptor->fields; field < ol_fields_end(message);
         field++) {
        if (field->offset != one && field->offset != other && ol_field_count(message, field))
            ol_notation_write_named(out, message, field);
    }
    ol_notation_write_unknown(out, message);
}

/* Turns " a=1 b=2", written from `start` on, into "{a=1 b=2}". */
static void embrace(GString *out, size_t start)
{
    if (out->len > start) {
        out->str[start] = '{';
        g_string_append_c(out, '}');
    }
}

static void write_braced(GString *out, const ProtobufCMessage *message)
{
    size_t start = out->len;
    write_others(out, message, 0, 0);
    if (out->len == start)
        g_string_append(out, "{}");
    else
        embrace(out, start);
}

/* Resources. Each part that flag syntax has shown is cleared from a copy, and whatever is left of
 * the copy follows in braces. */

static bool write_ranges(GString *out, const Mesos__V1__Value__Ranges *ranges)
{
    bool plain = !ranges->base.n_unknown_fields;
    g_string_append_c(out, '[');
    for (size_t i = 0; i < ranges->n_range; i++) {
        const Mesos__V1__Value__Range *range = ranges->range[i];
        write_unsigned(i ? g_string_append_c(out, ',') : out, range->begin);
        write_unsigned(g_string_append_c(out, '-'), range->end);
        plain = plain && !range->base.n_unknown_fields;
    }
    g_string_append_c(out, ']');
    return plain;
}

/* Returns whether the value that it wrote tells the resource's type. */
static bool write_amount(GString *out, ol_resource *rest)
{
    if (rest->type == OL_VALUE(SCALAR) && rest->scalar && ol_is_wrapper(&rest->scalar->base)) {
        g_string_append(out, ol_number_text(rest->scalar->value).text);
        rest->scalar = NULL;
    } else if (rest->type == OL_VALUE(RANGES) && rest->ranges) {
        if (write_ranges(out, rest->ranges))
            rest->ranges = NULL;
    } else if (rest->type == OL_VALUE(SET) && rest->set && ol_is_wrapper(&rest->set->base)) {
        ol_notation_write_values(g_string_append_c(out, '{'), &rest->set->base,
                                 rest->set->base.descriptor->fields);
        g_string_append_c(out, '}');
        rest->set = NULL;
    } else {
        return false;
    }
    return true;
}

static void write_reservations(GString *out, ol_resource *rest)
{
    for (size_t i = 0; i < rest->n_reservations; i++) {
        const ol_reservation *one = rest->reservations[i];
        if (!one->role || !one->has_type ||
            (one->type != OL_RESERVATION(STATIC) && one->type != OL_RESERVATION(DYNAMIC)))
            return;
    }
    for (size_t i = 0; i < rest->n_reservations; i++) {
        const ol_reservation *one = rest->reservations[i];
        bool is_static = one->type == OL_RESERVATION(STATIC);
        g_string_append(out, is_static ? "(static " : "(dynamic ");
        ol_notation_write_word(out, one->role);
        write_others(out, &one->base, offsetof(ol_reservation, type),
                     offsetof(ol_reservation, role));
        g_string_append_c(out, ')');
    }
    rest->n_reservations = 0;
}

static bool has_role(const ol_resource *resource)
{
    return resource->role && resource->role != mesos__v1__resource__role__default_value;
}

static void write_resource(GString *out, ol_resource rest)
{
    ol_notation_write_word(out, rest.name ? rest.name : "");
    if (has_role(&rest)) {
        ol_notation_write_word(g_string_append_c(out, '('), rest.role);
        g_string_append_c(out, ')');
        rest.role = NULL;
    }
    write_reservations(out, &rest);
    bool typed = write_amount(g_string_append_c(out, ':'), &rest);
    size_t start = out->len;
    write_others(out, &rest.base, offsetof(ol_resource, name),
                 typed ? offsetof(ol_resource, type) : 0);
    embrace(out, start);
}

/* The role that all are allocated to, or NULL. */
static const char *common_allocation(ol_resource *const *resources, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        const Mesos__V1__Resource__AllocationInfo *info = resources[i]->allocation_info;
        if (!info || !ol_is_wrapper(&info->base) ||
            strcmp(info->role, resources[0]->allocation_info->role) != 0)
            return NULL;
    }
    return resources[0]->allocation_info->role;
}

static void write_resources(GString *out, ol_resource *const *resources, size_t n)
{
    const char *role = common_allocation(resources, n);
    bool all_starred = true;
    for (size_t i = 0; i < n; i++)
        all_starred = all_starred && has_role(resources[i]) && strcmp(resources[i]->role, "*") == 0;
    for (size_t i = 0; i < n; i++) {
        ol_resource resource = *resources[i];
        if (role)
            resource.allocation_info = NULL;
        if (all_starred)
            resource.role = NULL;
        write_resource(i ? g_string_append_c(out, ';') : out, resource);
    }
    if (all_starred)
        g_string_append(out, " role=*");
    if (role)
        ol_notation_write_word(g_string_append(out, " for "), role);
}

/* No call holds attributes, so these may be as loose as the flag syntax is. */
static void write_attributes(GString *out, ol_attribute_list attributes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ol_attributes_write(text, attributes);
    ol_text_append_visible(out, text->str);
}

void ol_notation_write_field(GString *out, const ProtobufCMessage *message, const ol_field *field)
{
    size_t n = ol_field_count(message, field);
    if (field->descriptor == &mesos__v1__resource__descriptor) {
        write_resources(out, ol_field_slot(message, field, 0), n);
    } else if (field->descriptor == &mesos__v1__attribute__descriptor) {
        write_attributes(out, (ol_attribute_list){n, ol_field_slot(message, field, 0)});
    } else if (ol_field_is_repeated(field)) {
        ol_notation_write_values(g_string_append_c(out, '['), message, field);
        g_string_append_c(out, ']');
    } else {
        ol_notation_write_values(out, message, field);
    }
}
