#include "jni/client.h"

#include "mesos/recordio.h"
#include "support/limits.h"

#include <event2/buffer.h>
#include <event2/http.h>
#include <string.h>

#define PROTOBUF "application/x-protobuf"
#define STREAM_ID "Mesos-Stream-Id"

/* A master under a debugger, or on a virtual clock, may be silent for any length of time. */
enum { PATIENCE_SECONDS = 365 * 24 * 3600 };

struct ol_client {
    struct event_base *base;
    ol_client_hooks hooks;
    char *host, *authority;
    uint16_t port;
    ol_arena *scratch;

    struct evhttp_connection *events, *calls;
    ol_recordio_reader *records;
    char *stream_id;
    bool is_garbled;
    size_t n_unanswered;
};

static struct evhttp_connection *new_connection(const ol_client *client)
{
    struct evhttp_connection *connection =
        evhttp_connection_base_new(client->base, NULL, client->host, client->port);
    evhttp_connection_set_family(connection, AF_INET);
    evhttp_connection_set_timeout(connection, PATIENCE_SECONDS);
    return connection;
}

ol_client *ol_client_new(struct event_base *base, const char *master, ol_client_hooks hooks,
                         ol_error *err)
{
    g_autofree char *bare = g_strstrip(g_strdup(master));
    g_autofree char *uri = g_strconcat(strstr(bare, "://") ? "" : "http://", bare, NULL);
    g_autofree char *scheme = NULL, *host = NULL;
    int port;
    if (!g_uri_split_network(uri, G_URI_FLAGS_NONE, &scheme, &host, &port, NULL) ||
        strcmp(scheme, "http") != 0 || port <= 0) {
        ol_error_set(err,
                     "offerlab's driver needs the master as host:port, such as the value of "
                     "$MESOS_MASTER, and cannot use '%s'",
                     master);
        return NULL;
    }
    ol_client *client = g_new0(ol_client, 1);
    client->base = base;
    client->hooks = hooks;
    client->authority = g_strdup_printf("%s:%d", host, port);
    client->host = g_steal_pointer(&host);
    client->port = (uint16_t)port;
    client->scratch = ol_arena_new();
    client->calls = new_connection(client);
    return client;
}

static void close_stream(ol_client *client)
{
    g_clear_pointer(&client->events, evhttp_connection_free);
    g_clear_pointer(&client->records, ol_recordio_reader_free);
    g_clear_pointer(&client->stream_id, g_free);
}

void ol_client_free(ol_client *client)
{
    close_stream(client);
    evhttp_connection_free(client->calls);
    ol_arena_free(client->scratch);
    g_free(client->authority);
    g_free(client->host);
    g_free(client);
}

static void refuse(ol_client *client, ol_error *err)
{
    ol_error_wrap(err, "%s does not answer SUBSCRIBE as a Mesos master does", client->authority);
    client->is_garbled = true;
    client->hooks.closed(client->hooks.context, err->message);
}

static void deliver_records(ol_client *client)
{
    g_autoptr(ol_arena) arena = ol_arena_new();
    ol_error err;
    ol_bytes record;
    ol_recordio_result result;
    while ((result = ol_recordio_next(client->records, &record, &err)) == OL_RECORDIO_RECORD) {
        const ol_event *event =
            ol_message_unpack(arena, &mesos__v1__scheduler__event__descriptor, record, &err);
        if (!event)
            break;
        client->hooks.event(client->hooks.context, event);
        ol_arena_reset(arena);
    }
    if (result != OL_RECORDIO_WAITING)
        refuse(client, &err);
}

static void on_chunk(struct evhttp_request *request, void *context)
{
    ol_client *client = context;
    if (evhttp_request_get_response_code(request) != HTTP_OK || client->is_garbled)
        return;
    if (!client->stream_id)
        client->stream_id =
            g_strdup(evhttp_find_header(evhttp_request_get_input_headers(request), STREAM_ID));
    struct evbuffer *chunk = evhttp_request_get_input_buffer(request);
    ol_recordio_feed(client->records,
                     (ol_bytes){evbuffer_pullup(chunk, -1), evbuffer_get_length(chunk)});
    deliver_records(client);
}

static void on_stream_end(struct evhttp_request *request, void *context)
{
    ol_client *client = context;
    int status = request ? evhttp_request_get_response_code(request) : 0;
    if (client->is_garbled)
        return;
    if (status / 100 == 4) {
        ol_error err;
        ol_error_set(&err, "the status is %d", status);
        refuse(client, &err);
    } else {
        client->hooks.closed(client->hooks.context, NULL);
    }
}

static void on_answer(G_GNUC_UNUSED struct evhttp_request *request, void *context)
{
    ol_client *client = context;
    if (--client->n_unanswered == 0)
        client->hooks.idle(client->hooks.context);
}

void ol_client_send(ol_client *client, const ol_call *call)
{
    bool subscribes = call->type == OL_CALL(SUBSCRIBE);
    struct evhttp_request *request =
        evhttp_request_new(subscribes ? on_stream_end : on_answer, client);
    if (subscribes) {
        close_stream(client);
        client->events = new_connection(client);
        client->records = ol_recordio_reader_new(OL_MAX_STORED_BYTES);
        evhttp_request_set_chunked_cb(request, on_chunk);
    } else {
        client->n_unanswered++;
    }

    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Host", client->authority);
    evhttp_add_header(headers, "Content-Type", PROTOBUF);
    evhttp_add_header(headers, "Accept", PROTOBUF);
    if (client->stream_id)
        evhttp_add_header(headers, STREAM_ID, client->stream_id);
    ol_bytes body = ol_message_pack(client->scratch, call);
    evbuffer_add(evhttp_request_get_output_buffer(request), body.data, body.length);
    ol_arena_reset(client->scratch);
    if (evhttp_make_request(subscribes ? client->events : client->calls, request, EVHTTP_REQ_POST,
                            "/api/v1/scheduler") != 0)
        (subscribes ? on_stream_end : on_answer)(NULL, client);
}

bool ol_client_is_idle(const ol_client *client)
{
    return client->n_unanswered == 0;
}
