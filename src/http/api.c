#include "http/endpoint.h"
#include "master/inspect.h"

#include <string.h>

static ol_http_response with_body(int status, const char *content_type, const char *body)
{
    return (ol_http_response){.status = status,
                              .content_type = content_type,
                              .body = {(const uint8_t *)body, strlen(body)}};
}

ol_http_response ol_http_refuse(ol_arena *arena, int status, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    const char *text = ol_arena_vprintf(arena, reason, arguments);
    va_end(arguments);
    return with_body(status, "text/plain; charset=utf-8", ol_arena_printf(arena, "%s\n", text));
}

static ol_master *master_of(const ol_http_api *api)
{
    return ol_world_master(ol_roster_world(api->roster));
}

static ol_http_response health(G_GNUC_UNUSED const ol_http_api *api, G_GNUC_UNUSED ol_arena *arena,
                               G_GNUC_UNUSED const ol_http_request *request)
{
    return (ol_http_response){.status = 200};
}

static ol_http_response version(G_GNUC_UNUSED const ol_http_api *api, G_GNUC_UNUSED ol_arena *arena,
                                G_GNUC_UNUSED const ol_http_request *request)
{
    return with_body(200, OL_MEDIA_JSON,
                     "{\"build_date\":\"1970-01-01 00:00:00\",\"build_time\":0.0,"
                     "\"build_user\":\"offerlab\",\"version\":\"" OL_MESOS_VERSION "\"}");
}

static ol_http_response redirect(const ol_http_api *api, ol_arena *arena,
                                 G_GNUC_UNUSED const ol_http_request *request)
{
    return (ol_http_response){.status = 307,
                              .location = ol_arena_printf(arena, "//127.0.0.1:%u", api->port)};
}

static ol_http_response state(const ol_http_api *api, ol_arena *arena,
                              G_GNUC_UNUSED const ol_http_request *request)
{
    GString *text = g_string_new(NULL);
    ol_json_write(text, ol_json_adopt(arena, ol_master_state(master_of(api))), OL_JSON_ONE_LINE);
    return with_body(200, OL_MEDIA_JSON, ol_arena_adopt(arena, g_string_free(text, FALSE), g_free));
}

static ol_http_response teardown(const ol_http_api *api, ol_arena *arena,
                                 const ol_http_request *request)
{
    g_autoptr(GHashTable) form =
        g_uri_parse_params((const char *)request->body.data, -1, "&", G_URI_PARAMS_WWW_FORM, NULL);
    const char *id = form ? g_hash_table_lookup(form, "frameworkId") : NULL;
    if (!id)
        return ol_http_refuse(arena, 400, "the body must be frameworkId=ID");
    ol_error why;
    if (!ol_master_tear_down(master_of(api), id, &why))
        return ol_http_refuse(arena, 400, "%s", why.message);
    ol_roster_dismiss(api->roster, id);
    return (ol_http_response){.status = 200};
}

static ol_http_response step(const ol_http_api *api, ol_arena *arena,
                             const ol_http_request *request)
{
    if (!api->step)
        return ol_http_refuse(arena, 404, "only 'offerlab serve' takes steps over HTTP");
    /* A web page can post a form or plain text to loopback without asking, but not JSON. */
    const char *type = request->content_type ? request->content_type : "";
    type = ol_arena_strndup(arena, type, strcspn(type, "; "));
    if (g_ascii_strcasecmp(type, OL_MEDIA_JSON) != 0)
        return ol_http_refuse(arena, 400, "a step needs 'Content-Type: " OL_MEDIA_JSON "'");

    ol_error err;
    const char *text = ol_text_decode(arena, request->body, "step", &err);
    if (!text)
        return ol_http_refuse(arena, 400, "%s", err.message);
    g_autoptr(GString) why = g_string_new(NULL);
    if (!api->step(api->context, text, why))
        return ol_http_refuse(arena, 400, "%s", g_strchomp(why->str));
    return (ol_http_response){.status = 200};
}

static const struct route {
    const char *path;
    ol_endpoint *answer;
    bool post_only;
    bool under_master; /* It is served as /master/PATH too. */
} routes[] = {
    {"/api/v1/scheduler", ol_endpoint_scheduler, .post_only = true, .under_master = true},
    {"/teardown", teardown, .post_only = true, .under_master = true},
    {"/state", state, .under_master = true},
    {"/health", health, .under_master = true},
    {"/redirect", redirect, .under_master = true},
    {"/version", version, .under_master = false},
    {"/offerlab/step", step, .post_only = true},
};

static const struct route *find_route(const char *path)
{
    bool under_master = g_str_has_prefix(path, "/master/");
    if (under_master)
        path += strlen("/master");
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        if (strcmp(path, routes[i].path) == 0 && (routes[i].under_master || !under_master))
            return &routes[i];
    }
    return NULL;
}

bool ol_http_path_is_step(const char *path)
{
    const struct route *route = find_route(path);
    return route && route->answer == step;
}

static ol_http_response dispatch(const ol_http_api *api, ol_arena *arena,
                                 const ol_http_request *request)
{
    const struct route *route = find_route(request->path);
    if (!route)
        return ol_http_refuse(arena, 404, "no such endpoint; schedulers use %s", routes[0].path);
    if (route->post_only && !request->is_post) {
        ol_http_response response = ol_http_refuse(arena, 405, "%s takes only POST", route->path);
        response.allow = "POST";
        return response;
    }
    if (api->catch_up)
        api->catch_up(api->context);
    return route->answer(api, arena, request);
}

ol_http_response ol_http_answer(const ol_http_api *api, ol_arena *arena,
                                const ol_http_request *request)
{
    ol_http_response response = dispatch(api, arena, request);
    if (response.status >= 400 && api->refused)
        api->refused(api->context, g_strchomp(ol_arena_printf(
                                       arena, "%.200s: %d %.*s", request->path, response.status,
                                       (int)response.body.length, response.body.data)));
    return response;
}
