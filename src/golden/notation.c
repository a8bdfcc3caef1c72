/* A message's small fields go on its own line, and each large one on a line below. */
#include "golden/notation.h"

#include "golden/forms.h"

#include <string.h>

typedef enum { ELSEWHERE, IN_LINE, BELOW } field_place;

static const ProtobufCMessage *child(const ProtobufCMessage *message, const ol_field *field,
                                     size_t index)
{
    return *(ProtobufCMessage **)ol_field_slot(message, field, index);
}

static const ol_field *field_at(const ProtobufCMessage *message, size_t offset)
{
    const ol_field *field = message->descriptor->fields;
    while (field->offset != offset)
        field++;
    return field;
}

static bool is_large(const ol_field *field)
{
    const ProtobufCMessageDescriptor *type = field->descriptor;
    if (field->type != PROTOBUF_C_TYPE_MESSAGE || type == &mesos__v1__resource__descriptor ||
        type == &mesos__v1__attribute__descriptor)
        return false;
    return type->n_fields > 1 || (type->n_fields == 1 && is_large(type->fields));
}

static bool is_empty(const ProtobufCMessage *message)
{
    for (const ol_field *field = message->descriptor->fields; field < ol_fields_end(message);
         field++) {
        if (ol_field_count(message, field))
            return false;
    }
    return !message->n_unknown_fields;
}

/* The field whose message is spliced in, or NULL. */
static const ol_field *spliced_field(const ProtobufCMessage *message, const ol_form *form)
{
    const ol_field *tag = form->tagged ? field_at(message, form->leads[0].field) : NULL;
    if (form->spliced) {
        const ol_field *field = field_at(message, form->spliced);
        return ol_field_count(message, field) && !is_empty(child(message, field, 0)) ? field : NULL;
    }
    if (!tag || !ol_field_count(message, tag))
        return NULL;
    const char *type = ol_enum_name(tag->descriptor, *(int *)ol_field_slot(message, tag, 0));
    for (const ol_field *field = message->descriptor->fields; field < ol_fields_end(message);
         field++) {
        if (ol_field_count(message, field) && g_ascii_strcasecmp(field->name, type) == 0)
            return field;
    }
    return NULL;
}

static field_place place_of(const ProtobufCMessage *message, const ol_form *form,
                            const ol_field *field)
{
    if (!ol_field_count(message, field))
        return ELSEWHERE;
    for (size_t i = 0; i < G_N_ELEMENTS(form->leads); i++) {
        if (form->leads[i].field == field->offset)
            return ELSEWHERE;
    }
    if (form->hides && form->hides(message, field->offset))
        return ELSEWHERE;
    return field->offset != form->spliced && is_large(field) ? BELOW : IN_LINE;
}

static void write_leads(GString *out, const ProtobufCMessage *message, const ol_form *form)
{
    for (size_t i = 0; i < G_N_ELEMENTS(form->leads) && form->leads[i].field; i++) {
        const ol_field *field = field_at(message, form->leads[i].field);
        if (ol_field_count(message, field))
            ol_notation_write_values(g_string_append(out, form->leads[i].before), message, field);
    }
}

/* Returns whether any field is left for the lines below. */
static bool write_line(GString *out, const ProtobufCMessage *message, const ol_form *form)
{
    const ol_field *spliced = spliced_field(message, form);
    bool more = false;
    write_leads(out, message, form);
    if (spliced && is_empty(child(message, spliced, 0)))
        g_string_append(out, " {}");
    else if (spliced)
        more = write_line(out, child(message, spliced, 0), ol_form_of(spliced->descriptor));

    for (const ol_field *field = message->descriptor->fields; field < ol_fields_end(message);
         field++) {
        field_place place = field == spliced ? ELSEWHERE : place_of(message, form, field);
        if (place == BELOW)
            more = true;
        else if (place == IN_LINE && strcmp(field->name, "resources") == 0)
            ol_notation_write_field(g_string_append_c(out, ' '), message, field);
        else if (place == IN_LINE)
            ol_notation_write_named(out, message, field);
    }
    ol_notation_write_unknown(out, message);
    return more;
}

static void write_below(GString *out, const ProtobufCMessage *message, const ol_form *form,
                        size_t depth);

static void write_lines(GString *out, const ProtobufCMessage *message, const ol_field *field,
                        size_t depth)
{
    const ol_form *form = ol_form_of(field->descriptor);
    const char *label = form->label ? form->label : field->name;
    for (size_t i = 0, n = ol_field_count(message, field); i < n; i++) {
        g_string_append_c(out, '\n');
        for (size_t column = *label ? 0 : 1; column < 2 * depth; column++)
            g_string_append_c(out, ' ');
        if (write_line(g_string_append(out, label), child(message, field, i), form))
            write_below(out, child(message, field, i), form, depth + 1);
    }
}

/* A message that only holds a list of labelled lines, such as Labels, needs no line of its own. */
static bool is_plain_list(const ProtobufCMessage *message)
{
    return ol_is_wrapper(message) && ol_form_of(message->descriptor->fields->descriptor)->label;
}

static void write_below(GString *out, const ProtobufCMessage *message, const ol_form *form,
                        size_t depth)
{
    const ol_field *spliced = spliced_field(message, form);
    for (const ol_field *field = message->descriptor->fields; field < ol_fields_end(message);
         field++) {
        if (field != spliced && place_of(message, form, field) != BELOW)
            continue;
        const ProtobufCMessage *first = child(message, field, 0);
        if (field == spliced ||
            (!form->tagged && !ol_field_is_repeated(field) && is_plain_list(first)))
            write_below(out, first, ol_form_of(field->descriptor), depth);
        else
            write_lines(out, message, field, depth);
    }
}

void ol_notation_write(GString *out, const void *message)
{
    const ol_form *form = ol_form_of(((const ProtobufCMessage *)message)->descriptor);
    if (write_line(out, message, form))
        write_below(out, message, form, 2);
}
