#include "harness/test.h"

#include "support/units.h"

#include <math.h>

static ol_time duration(const char *text)
{
    ol_time span;
    ol_error err;
    assert_true(ol_parse_duration(text, &span, &err));
    return span;
}

static double megabytes(const char *text)
{
    double size;
    ol_error err;
    assert_true(ol_parse_megabytes(text, &size, &err));
    return size;
}

TEST(durations_take_our_units_and_those_of_mesos)
{
    assert_int_equal(duration("500ms"), 500 * OL_MILLISECOND);
    assert_int_equal(duration("1.5 S"), 1500 * OL_MILLISECOND);
    assert_int_equal(duration("5mins"), 5 * OL_MINUTE);
    assert_int_equal(duration("2hrs"), 2 * OL_HOUR);
    assert_int_equal(duration("1weeks"), 7 * OL_DAY);
    assert_int_equal(duration("1h 1m30s"), 3690 * OL_SECOND);
    assert_int_equal(duration("7ns"), 7);
}

TEST(bad_durations_name_their_cause)
{
    static const char *const cases[][2] = {
        {"30", "the duration 30 needs a unit, as in 30s or 30m"},
        {"-1s", "the duration -1s is negative"},
        {"1,5s", "write a decimal point"},
        {"5 m min", "is not a duration"},
        {"1m30", "is not a duration"},
        {"0x10s", "is not a duration"},
        {"1e9d", "past the limit of 292 years"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ol_time span;
        ol_error err;
        assert_false(ol_parse_duration(cases[i][0], &span, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

TEST(sizes_are_binary_and_default_to_megabytes)
{
    assert_true(megabytes("512") == 512);
    assert_true(megabytes("8GB") == 8192 && megabytes("8g") == 8192 && megabytes("8 GiB") == 8192);
    assert_true(megabytes("512kb") == 0.5);
    double size;
    ol_error err;
    assert_false(ol_parse_megabytes("8 gigs", &size, &err));
    assert_false(ol_parse_megabytes("-1", &size, &err));
    assert_false(ol_parse_megabytes("inf", &size, &err));
}

TEST(integers_are_whole_and_in_range)
{
    int64_t n;
    ol_error err;
    assert_true(ol_parse_integer("1e3", 0, 1000, &n, &err) && n == 1000);
    assert_true(ol_parse_integer("9223372036854775807", 0, INT64_MAX, &n, &err) && n == INT64_MAX);
    assert_false(ol_parse_integer("2.5", 0, 9, &n, &err));
    assert_string_equal(err.message, "'2.5' is not a whole number");
    assert_false(ol_parse_integer("10", 0, 9, &n, &err));
    assert_string_equal(err.message, "10 is not between 0 and 9");
}

TEST(doubles_print_with_the_fewest_digits)
{
    static const struct {
        double number;
        const char *ours, *java;
    } cases[] = {
        {0, "0", "0.0"},
        {-0.0, "-0", "-0.0"},
        {100, "100", "100.0"},
        {-2.5, "-2.5", "-2.5"},
        {0.001, "0.001", "0.001"},
        {0.00099, "0.00099", "9.9E-4"},
        {0.1 + 0.2, "0.30000000000000004", "0.30000000000000004"},
        {12345678, "12345678", "1.2345678E7"},
        {1e15, "1000000000000000", "1.0E15"},
        {1e21, "1e+21", "1.0E21"},
        {-INFINITY, "-Infinity", "-Infinity"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(ol_number_text(cases[i].number).text, cases[i].ours);
        assert_string_equal(ol_java_double_text(cases[i].number).text, cases[i].java);
    }
}

TEST(what_is_printed_reads_back_the_same)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        double number = ldexp(g_rand_double(chance) - 0.5, g_rand_int_range(chance, -1070, 1020));
        assert_true(g_ascii_strtod(ol_number_text(number).text, NULL) == number);
        assert_true(g_ascii_strtod(ol_java_double_text(number).text, NULL) == number);
        ol_time span = (ol_time)g_rand_int(chance) * (i % 2 ? 1 : OL_MILLISECOND);
        assert_int_equal(duration(ol_duration_text(span).text), span);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(durations_take_our_units_and_those_of_mesos),
        CASE(bad_durations_name_their_cause),
        CASE(sizes_are_binary_and_default_to_megabytes),
        CASE(integers_are_whole_and_in_range),
        CASE(doubles_print_with_the_fewest_digits),
        CASE(what_is_printed_reads_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
