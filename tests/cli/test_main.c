#include "harness/test.h"

TEST(a_wrong_command_or_option_is_bad_usage)
{
    static const char *const cases[][2] = {
        {"offerlab", "Usage: offerlab COMMAND"},
        {"offerlab rnu", "unknown command 'rnu'; did you mean 'run'?"},
        {"offerlab run --nope", "(see 'offerlab run --help')"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ol_test_run run = ol_test_shell(arena, ol_test_folder(arena), cases[i][0]);
        assert_exit(run, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

TEST(every_command_has_help_with_an_example)
{
    ol_test_run run = ol_test_shell(arena, ".",
                                    "set -e; offerlab --help | awk '/^  /{print $1}' | "
                                    "while read name; do offerlab $name --help; done");
    assert_exit(run, 0);
    g_auto(GStrv) pages = g_strsplit(run.out, "Example:\n  offerlab ", -1);
    assert_int_equal(g_strv_length(pages), 10 + 1);
    assert_lacks(run.out, "[OPTION?]");
}

TEST(output_that_cannot_be_written_is_a_failure)
{
    const char *folder = ol_test_folder(arena);
    assert_exit(ol_test_shell(arena, folder, "offerlab --version >/dev/full"), 2);
    assert_exit(ol_test_shell(arena, folder, "offerlab init && offerlab run --junit j.xml >&-"), 2);
    assert_lacks(ol_test_read(arena, folder, "j.xml"), "1 passed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_wrong_command_or_option_is_bad_usage),
        CASE(every_command_has_help_with_an_example),
        CASE(output_that_cannot_be_written_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
