#include "harness/test.h"

#include "support/timers.h"

enum { N_ALARMS = 200 };

typedef struct {
    ol_timer timer;
    ol_time due; /* OL_NEVER while it should not be set. */
    int order;
} alarm_clock;

static void ring(ol_timer *timer, void *rung)
{
    *(alarm_clock **)rung = OL_OWNER(timer, alarm_clock, timer);
}

static const alarm_clock *earliest(const alarm_clock *alarms)
{
    const alarm_clock *first = alarms;
    for (const alarm_clock *each = alarms; each < alarms + N_ALARMS; each++) {
        if (each->due < first->due || (each->due == first->due && each->order < first->order))
            first = each;
    }
    return first;
}

TEST(timers_fire_by_time_and_then_in_the_order_set)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);
    ol_timers timers = {0};
    alarm_clock alarms[N_ALARMS];
    for (int i = 0; i < N_ALARMS; i++)
        alarms[i] = (alarm_clock){.due = OL_NEVER};

    for (int i = 0; i < 20000; i++) {
        alarm_clock *some = &alarms[g_rand_int_range(chance, 0, N_ALARMS)], *rung = NULL;
        int action = g_rand_int_range(chance, 0, 4);
        if (action == 0) {
            ol_timers_cancel(&timers, &some->timer);
            some->due = OL_NEVER;
        } else if (action > 1) {
            some->due = g_rand_int_range(chance, 0, 20);
            some->order = i;
            ol_timers_set(&timers, &some->timer, some->due, ring);
        } else if (ol_timers_fire_one(&timers, 10, &rung)) {
            assert_non_null(rung);
            assert_ptr_equal(rung, earliest(alarms));
            assert_true(rung->due <= 10);
            rung->due = OL_NEVER;
        } else {
            assert_true(earliest(alarms)->due > 10);
        }
        assert_int_equal(ol_timers_next(&timers), earliest(alarms)->due);
        assert_int_equal(ol_timers_due(&timers, &some->timer), some->due);
    }
    ol_timers_clear(&timers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(timers_fire_by_time_and_then_in_the_order_set)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
