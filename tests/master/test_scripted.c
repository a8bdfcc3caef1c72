/* A scripted master judges every call, and sends only what it is told to. */
#include "rig.h"

static void send_event(rig *r, const char *json)
{
    ol_master_script_event(r->master, 1,
                           rig_parse(r, &mesos__v1__scheduler__event__descriptor, json));
}

static void offer(rig *r, const char *resources)
{
    send_event(r, ol_arena_printf(r->arena,
                                  "{'type':'OFFERS','offers':{'offers':[{'id':@o1,'framework_id':@"
                                  "f1,'agent_id':@a1,'hostname':'h','resources':[%s]}]}}",
                                  resources));
}

static rig *scripted(ol_arena *arena)
{
    rig *r = rig_configured(arena, CONFIG(.scripted = true));
    r->hides_offers = true;
    rig_subscribe(r, "");
    assert_heard(r, "SUBSCRIBED f1");
    return r;
}

static bool status(rig *r, const char *glob, const char *agent, ol_task_state state)
{
    return ol_master_script_status(r->master, 1, glob, agent, &(ol_task_change){.state = state},
                                   &r->err);
}

TEST(a_refusal_is_not_an_event)
{
    rig *r = scripted(arena);
    offer(r, "<cpus:1>");
    rig_accept(r, 1, "o1", LAUNCH(TASK("t1") "," TASK("t2")), 0);
    rig_call(r, 1, "KILL", "'task_id':@t1");
    rig_call(r, 1, "RECONCILE", "");
    rig_advance(r, 3600);
    assert_heard(r, "");
    assert_string_equal(r->refusals->str,
                        "the task needs cpus:1 but the offer has none left (short by 1)");
    assert_snapshot(r, "tasks.t1.state", "'TASK_STAGING'");
}

TEST(a_task_holds_its_id_until_it_is_scripted_to_end)
{
    rig *r = scripted(arena);
    for (int launch = 0; launch < 3; launch++) {
        offer(r, "<cpus:1>");
        rig_accept(r, 1, "o1", LAUNCH(TASK("t1")), 0);
        assert_true(status(r, "t?", NULL, launch ? OL_TASK(FAILED) : OL_TASK(RUNNING)));
    }
    assert_heard(r, "t1 RUNNING! | t1 FAILED! | t1 FAILED!");
    assert_string_equal(r->refusals->str,
                        "task id 't1' is in use: the task of that id on agent a1 is live");
}

TEST(a_task_that_was_never_launched_needs_an_agent)
{
    rig *r = scripted(arena);
    assert_false(status(r, "x", NULL, OL_TASK(RUNNING)));
    assert_contains(r->err.message, "give its `agent`");
    assert_true(status(r, "x", "a7", OL_TASK(LOST)));
    assert_heard(r, "x LOST from agent!");
}

TEST(events_are_booked)
{
    rig *r = scripted(arena);
    offer(r, "<cpus:2>");
    rig_accept(r, 1, "o1", LAUNCH(TASK_UNDER("t1", EXECUTOR("e1", COMMAND))), 0);
    send_event(r, "{'type':'UPDATE','update':{'status':{'task_id':@t1,'state':'TASK_FAILED'}}}");
    assert_snapshot(r, "agents.a1.used.cpus", "0.5");
    send_event(r, "{'type':'FAILURE','failure':{'agent_id':@a1,'executor_id':@e1}}");
    assert_snapshot(r, "agents.a1.used", "");
    offer(r, "<cpus:2>");
    send_event(r, "{'type':'RESCIND','rescind':{'offer_id':@o1}}");
    assert_int_equal(ol_master_rescind(r->master, "o1", NULL), 0);
    offer(r, "<cpus:2>");
    offer(r, "<cpus:3>");
    assert_snapshot(r, "agents.a1.offered.cpus", "3");
    rig_heard(r);
    assert_int_equal(ol_master_rescind(r->master, NULL, "h"), 1);
    assert_heard(r, "RESCIND o1");
}

TEST(nothing_can_be_launched_on_a_malformed_resource)
{
    rig *r = scripted(arena);
    offer(r, "{'name':'cpus','type':'SCALAR'},{'name':'cpus','type':'TEXT'},{'name':'cpus','type':'"
             "SCALAR','scalar':{'value':'Infinity'}},<mem:1e300>,<mem:1e300>");
    rig_accept(r, 1, "o1", LAUNCH(TASK("t1") "," TASK_OF("t2", "<mem:1>")), 0);
    assert_string_equal(r->refusals->str,
                        "the task needs cpus:1 but the offer has none left (short by 1)");
    send_event(r, "{'type':'OFFERS'}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_refusal_is_not_an_event),
        CASE(a_task_holds_its_id_until_it_is_scripted_to_end),
        CASE(a_task_that_was_never_launched_needs_an_agent),
        CASE(events_are_booked),
        CASE(nothing_can_be_launched_on_a_malformed_resource),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
