/* The keeper's tests. Run them with `make test`. */
#include "keeper.h"

#include <offerlab/cmocka.h>

/* In production the keeper's host is an HTTP client and a file. Here it is the mock driver. */

static void send_call(void *mock, const Mesos__V1__Scheduler__Call *call)
{
    ol_mock_send(mock, call);
}

static void save(void *mock, const void *bytes, size_t size)
{
    ol_mock_save(mock, bytes, size);
}

static void set_alarm(ol_mock *mock)
{
    ol_mock_wake_at(mock, ol_mock_now(mock) + KEEPER_TICK_SECONDS * INT64_C(1000000000));
}

static void *start(void *context, ol_mock *mock)
{
    (void)context;
    size_t size;
    const void *saved = ol_mock_load(mock, &size);
    unsigned instances = (unsigned)strtoul(ol_mock_setting(mock, "instances", "2"), NULL, 10);
    set_alarm(mock);
    return keeper_new((keeper_host){send_call, save, mock}, instances, saved, size);
}

static void stop(void *self)
{
    keeper_free(self);
}

static void connected(void *self, ol_mock *mock)
{
    (void)mock;
    keeper_connected(self);
}

static void disconnected(void *self, ol_mock *mock)
{
    (void)mock;
    keeper_disconnected(self);
}

static void event(void *self, ol_mock *mock, const Mesos__V1__Scheduler__Event *event)
{
    (void)mock;
    keeper_event(self, event);
}

static void wake(void *self, ol_mock *mock)
{
    keeper_tick(self);
    set_alarm(mock);
}

static const ol_framework framework = {
    .start = start,
    .stop = stop,
    .connected = connected,
    .disconnected = disconnected,
    .event = event,
    .wake = wake,
};

/* The tests */

static void launches_what_fits(void **state)
{
    ol_lab *lab = ol_assert_new(&framework, *state, NULL);
    ol_assert_offer(lab, "o1", "s1", "cpus:4;mem:1000", NULL);
    const Mesos__V1__TaskInfo *task = ol_assert_launched(lab, "o1", 1)[0];
    assert_true(ol_message_scalar(task, "mem") == 512);
    ol_assert_end(lab);
}

static void declines_what_is_too_small(void **state)
{
    ol_lab *lab = ol_assert_new(&framework, *state, NULL);
    ol_assert_offer(lab, "o1", "s1", "cpus:0.5;mem:4096", NULL);
    ol_assert_not_launched(lab, "o1");
    ol_assert_declined(lab, "o1", 300);
    ol_assert_end(lab);
}

static void replaces_a_failed_task_under_a_new_id(void **state)
{
    ol_lab *lab = ol_assert_new(&framework, *state, "scheduler: {conf: {instances: 1}}");
    ol_assert_offer(lab, "o1", "s1", "cpus:4;mem:4096", NULL);
    ol_assert_step(lab, "status: {task: web-1, state: failed}");
    ol_assert_offer(lab, "o2", "s1", "cpus:4;mem:4096", NULL);
    assert_string_equal(ol_assert_launched(lab, "o2", 1)[0]->task_id->value, "web-2");
    ol_assert_end(lab);
}

OL_SCENARIO_TEST(survives_a_lost_agent, "scenarios/lost-agent.yaml", &framework)

static void survives_seeded_faults(void **state)
{
    ol_assert_explored("scenarios/lost-agent.yaml", &framework, *state, 0, 100, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_what_fits),
        cmocka_unit_test(declines_what_is_too_small),
        cmocka_unit_test(replaces_a_failed_task_under_a_new_id),
        cmocka_unit_test(survives_a_lost_agent),
        cmocka_unit_test(survives_seeded_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
