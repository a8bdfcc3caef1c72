#include "mesos/offer_file.h"

#include "mesos/message_json.h"

bool ol_offer_file_visit(const char *text, const char *file, ol_offer_visitor *visit, void *context,
                         ol_error *err)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    g_autoptr(ol_arena) scratch = ol_arena_new();
    const cJSON *values = ol_json_parse_sequence(arena, text, file, err);
    if (!values)
        return false;
    if (!values->child)
        return ol_fail_at(err, ol_json_position(file, text, NULL),
                          "expected offers in JSON, but it is empty");
    if (cJSON_IsArray(values->child) && !values->child->next)
        values = values->child;

    for (const cJSON *value = values->child; value; value = value->next) {
        const cJSON *culprit = value;
        const ol_offer *offer = ol_message_from_json(scratch, &mesos__v1__offer__descriptor, value,
                                                     OL_DIALECT_FILE, &culprit, err);
        if (!offer || !visit(context, scratch, offer, err))
            return ol_fail_located(err, ol_json_position(file, text, offer ? value : culprit));
        ol_arena_reset(scratch);
    }
    return true;
}
