/* What the endpoints share. */
#ifndef OL_HTTP_ENDPOINT_H
#define OL_HTTP_ENDPOINT_H

#include "http/api.h"

#define OL_MEDIA_JSON "application/json"
#define OL_MEDIA_PROTOBUF "application/x-protobuf"

typedef ol_http_response ol_endpoint(const ol_http_api *api, ol_arena *arena,
                                     const ol_http_request *request);

/* POST /api/v1/scheduler */
ol_endpoint ol_endpoint_scheduler;

/* A response that gives its reason as a line of plain text. */
ol_http_response ol_http_refuse(ol_arena *arena, int status, const char *reason, ...)
    G_GNUC_PRINTF(3, 4);

#endif
