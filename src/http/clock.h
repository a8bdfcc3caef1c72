/* The real clock, which only those who wait for another process may read. */
#ifndef OL_HTTP_CLOCK_H
#define OL_HTTP_CLOCK_H

#include "support/units.h"

#define OL_MICROSECOND (OL_MILLISECOND / 1000)

static inline ol_time ol_real_now(void)
{
    return g_get_monotonic_time() * OL_MICROSECOND;
}

#endif
