#include "reading.h"

#include "mesos/resources.h"
#include "scenario/state_file.h"

/* Reads a reply with one agent. Single quotes stand for double ones. */
static const ol_agent_spec *read_agent(ol_arena *arena, const char *members, ol_error *err)
{
    char *text =
        ol_arena_printf(arena, "{'slaves': [{'id': 'S0', 'hostname': 'h',\n%s}]}", members);
    ol_agent_specs agents;
    return ol_state_text_read(arena, "s.json", g_strdelimit(text, "'", '"'), &agents, err)
               ? agents.items
               : NULL;
}

static const char *described(ol_arena *arena, const char *members)
{
    ol_error err;
    const ol_agent_spec *agent = read_agent(arena, members, &err);
    return agent ? agent_text(arena, agent) : ol_arena_strdup(arena, err.message);
}

TEST(an_old_master_gives_only_totals)
{
    assert_string_equal(described(arena,
                                  "'resources': {'cpus': 8, 'gpus': 0.0, 'cpus_revocable': 2,"
                                  " 'ports': '[1-2, 5-9]', 'disks': '{a, b}'}"),
                        "cpus:8;ports:[1-2,5-9];disks:{a,b}");
}

TEST(attributes_keep_their_types)
{
    ol_error err;
    const ol_agent_spec *agent = read_agent(
        arena, "'resources': {}, 'attributes': {'a': 7.0, 'b': '7', 'c': '[1-3]', 'd': '[x y'}",
        &err);
    assert_non_null(agent);
    assert_true(agent->attributes.items[0]->scalar->value == 7);
    assert_string_equal(agent->attributes.items[1]->text->value, "7");
    assert_int_equal(agent->attributes.items[2]->ranges->range[0]->end, 3);
    assert_string_equal(agent->attributes.items[3]->text->value, "[x y");
}

TEST(reservations_by_role_replace_the_total)
{
    assert_string_equal(described(arena,
                                  "'resources': {'cpus': 8}, 'unreserved_resources': {'cpus': 5},"
                                  " 'reserved_resources': {'db': {'cpus': 3, 'mem': 0}}"),
                        "cpus:5;cpus(db):3");
}

TEST(the_full_form_keeps_dynamic_reservations_and_volumes)
{
    ol_error err;
    const ol_agent_spec *agent = read_agent(
        arena,
        "'unreserved_resources': {'cpus': 99}, 'reserved_resources': {'db': {'disk': 99}},"
        "'unreserved_resources_full': [{'name': 'cpus', 'type': 'SCALAR', 'scalar': {'value': 2},"
        "  'role': '*', 'newer_field': 1}],"
        "'reserved_resources_full': {'db': [{'name': 'disk', 'type': 'SCALAR', 'scalar': {'value': "
        "64},"
        "  'role': 'db', 'reservation': {'principal': 'ops'},"
        "  'reservations': [{'type': 'DYNAMIC', 'role': 'db', 'principal': 'ops'}],"
        "  'disk': {'persistence': {'id': 'v1'}, 'volume': {'container_path': 'data', 'mode': "
        "'RW'}}}]}",
        &err);
    assert_non_null(agent);
    assert_int_equal(agent->resources.n, 2);
    assert_true(ol_resources_sum(agent->resources, "cpus") == 2);
    const ol_resource *volume = agent->resources.items[1];
    assert_string_equal(ol_resource_role(volume), "db");
    assert_true(ol_resource_is_dynamic(volume) && ol_resource_is_volume(volume));
}

TEST(a_fault_is_placed_in_the_reply)
{
    assert_string_equal(described(arena, "'resources': {'cpus': []}"),
                        "s.json:2:23: cpus: expected a number, ranges or a set, found an array");
    assert_string_equal(described(arena, "'active': true"),
                        "s.json:1:13: the agent has no 'resources'");
    ol_agent_specs agents;
    ol_error err;
    assert_false(ol_state_text_read(arena, "s.json", "[1]", &agents, &err));
    assert_string_equal(
        err.message, "s.json:1:1: no list of 'slaves': this is not a master's reply to GET /state");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(an_old_master_gives_only_totals),
        CASE(attributes_keep_their_types),
        CASE(reservations_by_role_replace_the_total),
        CASE(the_full_form_keeps_dynamic_reservations_and_volumes),
        CASE(a_fault_is_placed_in_the_reply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
