/* Keeps a jump of the clock from outrunning frameworks that came by themselves, which would then
 * be blamed for what they had no time to answer. Their processes are unknown, so it can only wait
 * for the answers that are due, for one that was cut off to return, and for a quiet spell. */
#ifndef OL_HTTP_PACER_H
#define OL_HTTP_PACER_H

#include "http/server.h"

typedef struct ol_pacer ol_pacer;

/* Reads the trace of the roster's world. It lives as long as `arena`, which outlives the world. */
ol_pacer *ol_pacer_new(ol_arena *arena, ol_roster *roster, ol_http_server *server);

/* Between these, the world waits for the frameworks at each moment. */
void ol_pacer_begin(ol_pacer *pacer);
void ol_pacer_end(ol_pacer *pacer);

#endif
