/* 64-bit FNV-1a, for telling texts apart without keeping them. GLib's string hash has 32 bits,
 * too few to trust, and its checksums cost more than the transcript that they would cover. */
#ifndef OL_GOLDEN_DIGEST_H
#define OL_GOLDEN_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#define OL_DIGEST_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t ol_digest(uint64_t digest, const void *data, size_t length)
{
    for (size_t i = 0; i < length; i++)
        digest = (digest ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return digest;
}

#endif
