/* The HTTP server on loopback. It does nothing except while it is being turned. */
#ifndef OL_HTTP_SERVER_H
#define OL_HTTP_SERVER_H

#include "http/api.h"

typedef struct ol_http_server ol_http_server;

/* Port 0 takes a free one. */
ol_http_server *ol_http_server_new(uint16_t port, ol_error *err);
/* Detach the API first. */
void ol_http_server_free(ol_http_server *server);
uint16_t ol_http_server_port(const ol_http_server *server);

/* Sets who answers. With NULL, as at first, requests get 503 and every open stream is hung up. */
void ol_http_server_attach(ol_http_server *server, const ol_http_api *api);

/* Does what is ready, or else waits for it up to `wait`, which may be OL_NEVER. Returns whether
 * anything was accepted, read, written or closed. Of the API's hooks, only `step` may call it. */
bool ol_http_server_turn(ol_http_server *server, ol_time wait);

/* Sets `*readable`, and ends the turn, once `fd` can be read. */
void ol_http_server_watch(ol_http_server *server, int fd, bool *readable);

/* How many bytes of their streams the clients have yet to read. */
size_t ol_http_server_unread(ol_http_server *server);

#endif
