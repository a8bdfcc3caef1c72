/* A master that frameworks come to by themselves, over HTTP and in real time. */
#ifndef OL_ENGINE_SERVE_H
#define OL_ENGINE_SERVE_H

#include "engine/run.h"

typedef struct ol_serve ol_serve;

typedef struct {
    uint16_t port; /* 0 takes a free one. */
    double speed;  /* Virtual seconds in a real one. */
    const ol_trace_reader *readers;
    size_t n_readers;
} ol_serve_options;

/* Listens, with the scenario's cluster and rules but neither its schedulers nor its steps. The
 * arguments outlive the server. */
ol_serve *ol_serve_begin(ol_arena *arena, const ol_scenario *scenario,
                         const ol_serve_options *options, ol_error *err);
uint16_t ol_serve_port(const ol_serve *serve);

/* Serves until `stop_fd` can be read or the world halts, and frees the server. */
ol_result ol_serve_until(ol_serve *serve, int stop_fd);

#endif
