#include "http/connections.h"

#include "http/sockets.h"
#include "support/limits.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/resource.h>

enum {
    MAX_CONNECTIONS = 4096,
    MAX_PENDING_BYTES = 2 * OL_MAX_BODY_BYTES, /* In all unfinished requests together. */
    MAX_BACKLOG_BYTES = OL_MAX_BODY_BYTES,     /* Queued on one stream. */
    MAX_LINGERING = 16,
    LINGER_SECONDS = 5,
};

typedef struct {
    ol_connections *all;
    GList link; /* In `calling` or `streaming`, unless it has been dropped. */
    struct bufferevent *socket;
    struct evbuffer_cb_entry *input_watch, *output_watch;
    size_t pending; /* Bytes received since its last whole request. */
    bool dropped, is_chunked;
    struct evhttp_request *stream;
    ol_subscription *subscription;
} connection;

struct ol_connections {
    struct event_base *base;
    struct evhttp *http;
    struct evconnlistener *listener;
    struct event *adopter;
    GQueue arrivals;           /* Sockets that evhttp is still setting up. */
    GQueue calling, streaming; /* The first of `calling` has been silent for longest. */
    GHashTable *by_socket;
    GPtrArray *lingering;
    size_t pending, capacity;
    uint64_t activity;
};

static GQueue *queue_of(const connection *peer)
{
    return peer->stream ? &peer->all->streaming : &peer->all->calling;
}

static void clear_pending(connection *peer)
{
    peer->all->pending -= peer->pending;
    peer->pending = 0;
}

static void retire(connection *peer)
{
    clear_pending(peer);
    if (!peer->dropped)
        g_queue_unlink(queue_of(peer), &peer->link);
    peer->dropped = true;
}

/* evhttp may be in the middle of using it, so it is left to find the socket closed. */
static void drop(connection *peer)
{
    retire(peer);
    shutdown(bufferevent_getfd(peer->socket), SHUT_RDWR);
}

/* Closing a socket that is still being sent to resets it, and the client would lose the 413 that
 * says why. So it is kept a little longer, and what comes is thrown away. */

static void close_lingering(void *socket)
{
    bufferevent_free(socket);
}

static void discard_input(struct bufferevent *socket, G_GNUC_UNUSED void *context)
{
    evbuffer_drain(bufferevent_get_input(socket), SIZE_MAX);
}

static void stop_lingering(struct bufferevent *socket, G_GNUC_UNUSED short what, void *context)
{
    ol_connections *all = context;
    g_ptr_array_remove(all->lingering, socket);
}

static void linger(ol_connections *all, int fd)
{
    if (all->lingering->len == MAX_LINGERING)
        g_ptr_array_remove_index(all->lingering, 0);
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return;
    struct bufferevent *socket = bufferevent_socket_new(all->base, copy, BEV_OPT_CLOSE_ON_FREE);
    bufferevent_setcb(socket, discard_input, NULL, stop_lingering, all);
    bufferevent_set_timeouts(socket, &(struct timeval){.tv_sec = LINGER_SECONDS}, NULL);
    bufferevent_enable(socket, EV_READ);
    g_ptr_array_add(all->lingering, socket);
}

/* Traffic */

static void drop_greediest(ol_connections *all, connection *greediest)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, all->by_socket);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        connection *peer = value;
        if (peer->pending > greediest->pending)
            greediest = peer;
    }
    drop(greediest);
}

static void on_input(G_GNUC_UNUSED struct evbuffer *input, const struct evbuffer_cb_info *change,
                     void *context)
{
    connection *peer = context;
    ol_connections *all = peer->all;
    if (change->n_added == 0 || peer->dropped)
        return;
    all->activity++;
    g_queue_unlink(queue_of(peer), &peer->link);
    g_queue_push_tail_link(queue_of(peer), &peer->link);
    /* A client that writes headers and body apart holds the body until we acknowledge. */
    if (peer->pending == 0)
        ol_socket_enable(bufferevent_getfd(peer->socket), TCP_QUICKACK);
    peer->pending += change->n_added;
    all->pending += change->n_added;
    if (all->pending > MAX_PENDING_BYTES)
        drop_greediest(all, peer);
}

static void on_output(G_GNUC_UNUSED struct evbuffer *output, const struct evbuffer_cb_info *change,
                      void *context)
{
    ol_connections *all = context;
    all->activity += change->n_deleted > 0;
}

static void on_close(G_GNUC_UNUSED struct evhttp_connection *closed, void *context)
{
    connection *peer = context;
    ol_connections *all = peer->all;
    all->activity++;
    if (peer->pending > 0)
        linger(all, bufferevent_getfd(peer->socket));
    retire(peer);
    /* evhttp frees an unfinished reply only if it is still attached. */
    if (peer->stream && !evhttp_request_get_connection(peer->stream))
        evhttp_send_reply_end(peer->stream);
    if (peer->subscription)
        ol_subscription_hang_up(peer->subscription);
    evbuffer_remove_cb_entry(bufferevent_get_input(peer->socket), peer->input_watch);
    evbuffer_remove_cb_entry(bufferevent_get_output(peer->socket), peer->output_watch);
    g_hash_table_remove(all->by_socket, peer->socket);
    if (all->listener)
        evconnlistener_enable(all->listener);
}

/* Arrivals */

static void adopt(ol_connections *all, struct bufferevent *socket)
{
    connection *peer = g_new(connection, 1);
    *peer = (connection){
        .all = all,
        .link = {.data = peer},
        .socket = socket,
        .input_watch = evbuffer_add_cb(bufferevent_get_input(socket), on_input, peer),
        .output_watch = evbuffer_add_cb(bufferevent_get_output(socket), on_output, all),
    };
    g_hash_table_insert(all->by_socket, socket, peer);
    g_queue_push_tail_link(&all->calling, &peer->link);

    /* libevent 2.1 has no other way to the connection before its first request. */
    void *http_connection;
    bufferevent_getcb(socket, NULL, NULL, NULL, &http_connection);
    evhttp_connection_set_closecb(http_connection, on_close, peer);
    ol_socket_enable(bufferevent_getfd(socket), TCP_NODELAY);
    /* Some clients take each read for one whole record. */
    bufferevent_set_max_single_write(socket, MAX_BACKLOG_BYTES);

    if (all->calling.length + all->streaming.length > all->capacity)
        drop(g_queue_peek_head(&all->calling));
}

static void adopt_arrivals(G_GNUC_UNUSED int fd, G_GNUC_UNUSED short what, void *context)
{
    ol_connections *all = context;
    while (!g_queue_is_empty(&all->arrivals))
        adopt(all, g_queue_pop_head(&all->arrivals));
}

static struct bufferevent *on_accept(struct event_base *base, void *context)
{
    ol_connections *all = context;
    struct bufferevent *socket = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    all->activity++;
    g_queue_push_tail(&all->arrivals, socket);
    event_active(all->adopter, 0, 0);
    /* This one will cost another its place; accept no more until that one has gone. */
    if (g_hash_table_size(all->by_socket) + all->arrivals.length > all->capacity)
        evconnlistener_disable(all->listener);
    return socket;
}

ol_connections *ol_connections_new(struct event_base *base, struct evhttp *http,
                                   struct evconnlistener *listener)
{
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    ol_connections *all = g_new(ol_connections, 1);
    *all = (ol_connections){
        .base = base,
        .http = http,
        .listener = listener,
        .adopter = event_new(base, -1, 0, adopt_arrivals, all),
        .by_socket = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .lingering = g_ptr_array_new_with_free_func(close_lingering),
        .capacity = MIN(descriptors.rlim_cur / 2, MAX_CONNECTIONS),
    };
    evhttp_bind_listener(http, listener);
    evhttp_set_bevcb(http, on_accept, all);
    return all;
}

void ol_connections_free(ol_connections *all)
{
    all->listener = NULL;
    evhttp_free(all->http);
    g_ptr_array_unref(all->lingering);
    g_hash_table_unref(all->by_socket);
    g_queue_clear(&all->arrivals);
    event_free(all->adopter);
    g_free(all);
}

static connection *connection_of(const ol_connections *all, struct evhttp_request *exchange)
{
    return g_hash_table_lookup(
        all->by_socket, evhttp_connection_get_bufferevent(evhttp_request_get_connection(exchange)));
}

void ol_connections_note_request(ol_connections *all, struct evhttp_request *exchange)
{
    connection *peer = connection_of(all, exchange);
    clear_pending(peer);
    if (!peer->dropped) {
        peer->pending = evbuffer_get_length(bufferevent_get_input(peer->socket));
        all->pending += peer->pending;
    }
}

uint64_t ol_connections_activity(const ol_connections *all)
{
    return all->activity;
}

/* Streams */

static size_t backlog(const connection *peer)
{
    return evbuffer_get_length(bufferevent_get_output(peer->socket));
}

static void set_stream(connection *peer, struct evhttp_request *stream)
{
    if (!peer->dropped)
        g_queue_unlink(queue_of(peer), &peer->link);
    peer->stream = stream;
    if (!peer->dropped)
        g_queue_push_tail_link(queue_of(peer), &peer->link);
}

static bool write_record(void *context, ol_bytes record)
{
    connection *peer = context;
    if (backlog(peer) > MAX_BACKLOG_BYTES) {
        peer->subscription = NULL;
        drop(peer);
        return false;
    }
    /* evhttp_send_reply_chunk would spend a kilobyte of memory on each queued heartbeat. */
    struct evbuffer *output = bufferevent_get_output(peer->socket);
    if (peer->is_chunked)
        evbuffer_add_printf(output, "%zx\r\n", record.length);
    evbuffer_add(output, record.data, record.length);
    if (peer->is_chunked)
        evbuffer_add(output, "\r\n", 2);
    return true;
}

static void end_stream(void *context, bool broken)
{
    connection *peer = context;
    struct evhttp_request *stream = peer->stream;
    peer->subscription = NULL;
    set_stream(peer, NULL);
    /* The headers are long gone, but evhttp looks here to see whether to keep the connection. */
    if (broken)
        evhttp_add_header(evhttp_request_get_output_headers(stream), "Connection", "close");
    evhttp_send_reply_end(stream);
}

void ol_connections_stream(ol_connections *all, struct evhttp_request *exchange,
                           ol_subscription *subscription)
{
    connection *peer = connection_of(all, exchange);
    set_stream(peer, exchange);
    peer->subscription = subscription;
    peer->is_chunked = evhttp_find_header(evhttp_request_get_output_headers(exchange),
                                          "Transfer-Encoding") != NULL;
    ol_subscription_attach(subscription, (ol_stream_sink){write_record, end_stream, peer});
}

void ol_connections_cut_streams(ol_connections *all)
{
    g_autoptr(GList) peers = g_hash_table_get_values(all->by_socket);
    for (GList *link = peers; link; link = link->next) {
        connection *peer = link->data;
        if (peer->subscription) {
            drop(peer);
            ol_subscription_hang_up(g_steal_pointer(&peer->subscription));
        }
    }
}

size_t ol_connections_unread(const ol_connections *all)
{
    size_t unread = 0;
    for (const GList *link = all->streaming.head; link; link = link->next) {
        const connection *peer = link->data;
        unread += backlog(peer) + ol_socket_unread_by_peer(bufferevent_getfd(peer->socket));
    }
    return unread;
}
