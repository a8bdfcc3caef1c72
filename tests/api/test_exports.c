/* What the libraries export is a promise. To add to it, declare the function in offerlab.h and name
 * it in src/api/exports.map and in exports.txt here. */
#include "harness/test.h"

#include <offerlab/offerlab.h>

#define BUILD "\"$(dirname \"$OFFERLAB\")\""

/* A message's functions follow from its descriptor, so that stands for them. The sanitizers add
 * names of their own. */
#define NAMES                                                                                      \
    " | awk 'NF == 3 { print $3 }' | grep -v -e '^__odr_asan' -e '^_*asan'"                        \
    " | awk '!/^mesos__v1__/ || /__descriptor$/' | LC_ALL=C sort"

static void assert_no_difference(ol_arena *arena, const char *command)
{
    ol_test_run run = ol_test_shell(arena, ".", command);
    assert_string_equal(run.out, "");
    assert_exit(run, 0);
}

TEST(the_shared_library_exports_the_announced_names)
{
    assert_no_difference(arena, "nm -D --defined-only " BUILD "/libofferlab.so" NAMES
                                " | diff tests/api/exports.txt -");
}

TEST(the_static_library_exports_the_same)
{
    assert_no_difference(arena, "nm -g --defined-only " BUILD "/libofferlab.a" NAMES
                                " | diff tests/api/exports.txt -");
}

TEST(the_header_declares_exactly_those_functions)
{
    ol_test_run declared = ol_test_shell(
        arena, ".",
        "grep -o 'ol_[a-z_]*(' include/offerlab/offerlab.h | tr -d '(' | LC_ALL=C sort -u");
    assert_string_equal(declared.out,
                        ol_test_shell(arena, ".", "grep ^ol_ tests/api/exports.txt").out);
}

TEST(the_soname_has_a_version)
{
    assert_contains(ol_test_shell(arena, ".", "readelf -d " BUILD "/libofferlab.so").out,
                    "[libofferlab.so.0]");
}

/* Callers allocate these, so a new hook must take the place of a reserved one. */
TEST(public_structures_keep_their_size)
{
    assert_int_equal(sizeof(ol_framework), 16 * sizeof(void (*)(void)));
    assert_int_equal(sizeof(ol_error), 2048);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_shared_library_exports_the_announced_names),
        CASE(the_static_library_exports_the_same),
        CASE(the_header_declares_exactly_those_functions),
        CASE(the_soname_has_a_version),
        CASE(public_structures_keep_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
