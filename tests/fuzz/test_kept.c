/* Replays the inputs in kept/TARGET/, each of which once showed a fault. */
#include "fuzz/fuzz.h"
#include "harness/test.h"

static GDir *open_folder(ol_arena *arena, const char *path)
{
    GDir *folder = g_dir_open(path, 0, NULL);
    assert_non_null(folder);
    return ol_arena_adopt(arena, folder, (GDestroyNotify)g_dir_close);
}

TEST(kept_inputs_break_no_property)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    size_t n_inputs = 0;
    GDir *targets = open_folder(arena, "tests/fuzz/kept");
    for (const char *name; (name = g_dir_read_name(targets));) {
        const ol_fuzz_target *target = ol_fuzz_find(name);
        assert_non_null(target);
        GDir *inputs = open_folder(arena, ol_arena_printf(arena, "tests/fuzz/kept/%s", name));
        for (const char *file; (file = g_dir_read_name(inputs)); n_inputs++) {
            const char *path = ol_arena_printf(arena, "tests/fuzz/kept/%s/%s", name, file);
            ol_bytes input;
            ol_error err;
            print_message("%s\n", path);
            assert_true(ol_file_read(arena, path, 1 << 20, "a kept input", &input, &err));
            ol_fuzz_feed(target, input.data, input.length);
        }
    }
    assert_true(n_inputs > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(kept_inputs_break_no_property)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
