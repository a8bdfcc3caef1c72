/* The yardstick for `serve`: libevent answering 202 to everything. Prints its port. */
#include "http/sockets.h"

#include <event2/event.h>
#include <event2/http.h>
#include <netinet/tcp.h>
#include <stdio.h>

static void accept_anything(struct evhttp_request *request, G_GNUC_UNUSED void *context)
{
    evhttp_send_reply(request, 202, NULL, NULL);
}

int main(void)
{
    ol_error err;
    uint16_t port = 0;
    int fd = ol_socket_listen(&port, &err);
    if (fd < 0) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    ol_socket_enable(fd, TCP_NODELAY);
    struct event_base *base = event_base_new();
    struct evhttp *http = evhttp_new(base);
    evhttp_set_gencb(http, accept_anything, NULL);
    evhttp_accept_socket(http, fd);
    printf("listening on http://127.0.0.1:%u\n", port);
    fflush(stdout);
    return event_base_dispatch(base);
}
