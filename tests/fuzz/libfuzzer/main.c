/* libFuzzer's way in. One program holds every target, and $FUZZ_TARGET names the one to run. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const ol_fuzz_target *target;
    if (!target) {
        target = ol_fuzz_find(g_getenv("FUZZ_TARGET"));
        require(target, "FUZZ_TARGET names no target");
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    }
    ol_fuzz_feed(target, data, size);
    return 0;
}
