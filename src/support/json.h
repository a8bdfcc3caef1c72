/* Strict JSON over cJSON, with exact 64-bit integers and errors that name a place. */
#ifndef OL_SUPPORT_JSON_H
#define OL_SUPPORT_JSON_H

#include "support/file.h"

#include <cJSON.h>

/* Parses all of the UTF-8 `text`; the tree lives as long as `arena`. A number keeps its spelling
 * in `valuestring`, and every value its byte offset within `text` in `valueint`. */
cJSON *ol_json_parse(ol_arena *arena, const char *text, const char *file, ol_error *err);

/* Numbers that print exactly, in any locale. A double keeps its ".0", as Mesos writes it. */
cJSON *ol_json_integer(int64_t integer);
cJSON *ol_json_double(double number);
cJSON *ol_json_number(double number); /* 4 rather than 4.0 */

/* Hands a tree to the arena, and returns it. */
cJSON *ol_json_adopt(ol_arena *arena, cJSON *json);

typedef enum { OL_JSON_ONE_LINE, OL_JSON_INDENTED } ol_json_style;

/* Appends the text, without a final newline. */
void ol_json_write(GString *out, const cJSON *json, ol_json_style style);

#endif
