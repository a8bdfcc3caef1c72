#include "harness/test.h"

#include "golden/notation.h"
#include "mesos/message_fields.h"
#include "mesos/message_json.h"

#define CALL_TYPE (&mesos__v1__scheduler__call__descriptor)

static const char *text_of(ol_arena *arena, const void *message)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ol_notation_write(out, message);
    g_string_replace(out, (char[]){OL_OFFER_MARK, '\0'}, "", 0);
    return ol_arena_strdup(arena, out->str);
}

static const char *call_text(ol_arena *arena, const char *json)
{
    ol_error err;
    char *quoted = g_strdelimit(ol_arena_strdup(arena, json), "'", '"');
    const cJSON *tree = ol_json_parse(arena, quoted, "call", &err);
    void *call =
        tree ? ol_message_from_json(arena, CALL_TYPE, tree, OL_DIALECT_FILE, NULL, &err) : NULL;
    if (!call)
        fail_msg("%s", err.message);
    return text_of(arena, call);
}

TEST(a_launch_reads_as_an_outline)
{
    assert_string_equal(
        call_text(
            arena,
            "{'type':'ACCEPT','accept':{'offer_ids':[{'value':'o1'},{'value':'o2'}],"
            "'filters':{'refuse_seconds':0.5},'operations':[{'type':'LAUNCH','launch':{"
            "'task_infos':[{'name':'my web','task_id':{'value':'t1'},'agent_id':{'value':'a1'},"
            "'resources':[{'name':'cpus','type':'SCALAR','scalar':{'value':1},'role':'web'},"
            "{'name':'ports','type':'RANGES','ranges':{'range':[{'begin':80,'end':81}]}}],"
            "'labels':{'labels':[{'key':'tier','value':'front'}]},"
            "'command':{'value':'echo \\\\ hi\\n','environment':{'variables':["
            "{'name':'A','value':'1'},{'name':'B','value':''}]}}}]}}]}}"),
        " ACCEPT o1,o2 refuse_seconds=0.5\n"
        "    LAUNCH\n"
        "      task t1 on a1 name=\"my web\" cpus(web):1;ports:[80-81]\n"
        "        command \"echo \\\\ hi\\n\"\n"
        "          env A = 1\n"
        "          env B = \"\"\n"
        "        label tier = front");
}

TEST(reservations_and_volumes_extend_the_flag_syntax)
{
    assert_string_equal(
        call_text(arena,
                  "{'type':'ACCEPT','accept':{'operations':[{'type':'CREATE','create':{"
                  "'volumes':[{'name':'disk','type':'SCALAR','scalar':{'value':64},"
                  "'allocation_info':{'role':'db'},'disk':{'persistence':{'id':'v1'}},"
                  "'reservations':[{'type':'DYNAMIC','role':'db','principal':'ops'}]}]}}]}}"),
        " ACCEPT\n"
        "    CREATE volumes=disk(dynamic db principal=ops):64{disk={persistence={id=v1}}} for db");
}

TEST(an_empty_message_is_not_an_absent_one)
{
    assert_string_equal(call_text(arena, "{'type':'REVIVE'}"), " REVIVE");
    assert_string_equal(call_text(arena, "{'type':'REVIVE','revive':{}}"), " REVIVE {}");
    assert_string_equal(call_text(arena, "{'type':'DECLINE','decline':{'filters':{}}}"),
                        " DECLINE filters={}");
}

/* Gives a field that is not a message one of a few values, some of which look like the notation. */
static void set_value(const ol_field *field, void *slot, unsigned choice)
{
    static const char *const texts[] = {"a",  "b",     "",   "*",   "on",  "a on b", "a,b",
                                        "{}", "\"a\"", "\n", "\\n", "a=b", "\xff"};
    const char *text = texts[choice % G_N_ELEMENTS(texts)];
    const ProtobufCEnumDescriptor *values = field->descriptor;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        *(const char **)slot = text;
    else if (field->type == PROTOBUF_C_TYPE_BYTES)
        *(ProtobufCBinaryData *)slot = (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
    else if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        *(double *)slot = choice % 2 ? 0.1 + 0.2 : 0.3;
    else if (field->type == PROTOBUF_C_TYPE_ENUM)
        *(int *)slot = values->values[choice % values->n_values].value;
    else
        ol_field_store_integer(field, slot, choice % 2);
}

/* With `random`, a sparse message; without, one with every field, and lists of two. */
static void *generate(ol_arena *arena, const ProtobufCMessageDescriptor *type, GRand *random)
{
    void *message = ol_message_new(arena, type);
    for (const ol_field *field = type->fields; field && field < type->fields + type->n_fields;
         field++) {
        int n = field->label == PROTOBUF_C_LABEL_REQUIRED || !random ||
                g_rand_int_range(random, 0, (int)type->n_fields + 1) == 0;
        if (n && ol_field_is_repeated(field) &&
            (random ? g_rand_boolean(random) : field->type != PROTOBUF_C_TYPE_MESSAGE))
            n = 2;
        while (n--) {
            void *slot = ol_field_add(arena, message, field);
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                *(void **)slot = generate(arena, field->descriptor, random);
            else
                set_value(field, slot, random && g_rand_boolean(random) ? g_rand_int(random) : 0);
        }
    }
    return message;
}

typedef struct {
    ol_call *call;
    GString *original, *changed;
    size_t n_changes;
} mutation;

static void assert_changed(mutation *m, const ProtobufCMessage *message, const char *what)
{
    ol_notation_write(g_string_truncate(m->changed, 0), m->call);
    if (g_string_equal(m->changed, m->original))
        fail_msg("a change to %s.%s does not show", message->descriptor->name, what);
    m->n_changes++;
}

static void mutate_every_field(mutation *m, ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    g_autofree void *saved = g_memdup2(message, type->sizeof_message);
    message->unknown_fields = &(ProtobufCMessageUnknownField){99, 0, 1, (uint8_t *)"\1"};
    message->n_unknown_fields = 1;
    assert_changed(m, message, "(an unknown field)");
    memcpy(message, saved, type->sizeof_message);

    for (const ol_field *field = type->fields; field && field < type->fields + type->n_fields;
         field++) {
        size_t n = ol_field_count(message, field);
        for (size_t i = 0; i < n; i++) {
            void *slot = ol_field_slot(message, field, i);
            if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
                mutate_every_field(m, *(void **)slot);
                continue;
            }
            ProtobufCBinaryData value;
            memcpy(&value, slot, ol_field_size(field));
            set_value(field, slot, 1);
            if (memcmp(&value, slot, ol_field_size(field)) == 0)
                set_value(field, slot, 0);
            assert_changed(m, message, field->name);
            memcpy(slot, &value, ol_field_size(field));
        }
        if (n == 0 || field->label == PROTOBUF_C_LABEL_REQUIRED)
            continue;
        if (field->quantifier_offset)
            OL_MEMBER(uint32_t, message, field->quantifier_offset) = 0;
        else
            OL_MEMBER(void *, message, field->offset) = NULL;
        assert_changed(m, message, field->name);
        memcpy(message, saved, type->sizeof_message);
    }
}

/* A call of one type, with every field that its payload can hold. */
static ol_call *full_call(ol_arena *arena, const ol_field *payload)
{
    ol_call *call = ol_message_new(arena, CALL_TYPE);
    g_autofree char *name = g_ascii_strup(payload->name, -1);
    const ProtobufCEnumValue *type = protobuf_c_enum_descriptor_get_value_by_name(
        &mesos__v1__scheduler__call__type__descriptor, name);
    call->has_type = true;
    call->type = type ? (ol_call_type)type->value : OL_CALL(TEARDOWN);
    *(void **)ol_field_add(arena, call, payload) = generate(arena, payload->descriptor, NULL);
    return call;
}

TEST(a_change_to_any_field_of_any_call_shows)
{
    g_autoptr(GString) original = g_string_new(NULL), changed = g_string_new(NULL);
    mutation m = {NULL, original, changed, 0};
    for (size_t i = 0; i < CALL_TYPE->n_fields; i++) {
        if (CALL_TYPE->fields[i].type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        m.call = full_call(arena, &CALL_TYPE->fields[i]);
        ol_notation_write(g_string_truncate(original, 0), m.call);
        mutate_every_field(&m, &m.call->base);
    }
    assert_true(m.n_changes > 5000);
}

/* Small messages from few values, so that a notation that confused two would be caught. */
TEST(different_messages_never_read_the_same)
{
    const ProtobufCMessageDescriptor *const types[] = {
        CALL_TYPE,
        &mesos__v1__offer__operation__descriptor,
        &mesos__v1__task_info__descriptor,
        &mesos__v1__scheduler__call__decline__descriptor,
        &mesos__v1__request__descriptor,
        &mesos__v1__command_info__descriptor};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (int round = 0; round < 10000; round++) {
            void *message = generate(arena, types[i], random);
            const char *text = text_of(arena, message);
            const void *other = g_hash_table_lookup(seen, text);
            if (other && !ol_message_equal(message, other))
                fail_msg("two values of %s read as '%s'", types[i]->name, text);
            g_hash_table_insert(seen, (char *)text, message);
        }
        assert_true(g_hash_table_size(seen) > 50);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_launch_reads_as_an_outline),
        CASE(reservations_and_volumes_extend_the_flag_syntax),
        CASE(an_empty_message_is_not_an_absent_one),
        CASE(a_change_to_any_field_of_any_call_shows),
        CASE(different_messages_never_read_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
