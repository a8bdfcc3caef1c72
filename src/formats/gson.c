#include "formats/gson.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FIELDS = 15 };

void ol_gson_write_string(GString *out, const char *text)
{
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    g_string_append_c(out, '"');
    for (; *text; text++) {
        const char *meaning = strchr(meanings, *text);
        if (meaning) {
            g_string_append_c(g_string_append_c(out, '\\'), letters[meaning - meanings]);
        } else if ((guchar)*text < ' ' || strchr("<>&='", *text)) {
            g_string_append_printf(out, "\\u%04x", *text);
        } else if ((guchar)*text >= 0x80 &&
                   (g_str_has_prefix(text, OL_JSON_NUL) || g_str_has_prefix(text, "\u2028") ||
                    g_str_has_prefix(text, "\u2029"))) {
            g_string_append_printf(out, "\\u%04x", g_utf8_get_char(text));
            text = g_utf8_next_char(text) - 1;
        } else {
            g_string_append_c(out, *text);
        }
    }
    g_string_append_c(out, '"');
}

/* The walk below writes to `out`, or only checks when that is NULL. */
static void put(GString *out, const char *text)
{
    if (out)
        g_string_append(out, text);
}

static bool walk_value(ol_codec *codec, GString *out, const cJSON *json,
                       const ol_gson_field *field);

static bool walk_member(ol_codec *codec, GString *out, const cJSON *member,
                        const ol_gson_field *field)
{
    if (!member || cJSON_IsNull(member))
        return true;
    if (out) {
        put(out, out->str[out->len - 1] == '{' ? "" : ",");
        ol_gson_write_string(out, member->string);
        put(out, ":");
    }
    return walk_value(codec, out, member, field);
}

static bool walk_object(ol_codec *codec, GString *out, const cJSON *json,
                        const ol_gson_field *fields)
{
    const char *names[MOST_FIELDS + 1] = {0};
    for (size_t i = 0; fields[i].name && i < MOST_FIELDS; i++)
        names[i] = fields[i].name;
    if (out && !ol_codec_object(codec, json, names))
        return false;
    for (const ol_gson_field *field = fields; field->name; field++) {
        if (!walk_member(codec, out, ol_codec_member(json, field->name), field))
            return false;
    }
    return true;
}

static bool walk_map(ol_codec *codec, GString *out, const cJSON *json)
{
    for (const cJSON *entry = json->child; entry; entry = entry->next) {
        if (!walk_member(codec, out, entry, &(ol_gson_field){.type = OL_GSON_LONG}))
            return false;
    }
    return true;
}

static bool walk_value(ol_codec *codec, GString *out, const cJSON *json, const ol_gson_field *field)
{
    int64_t integer;
    switch (field->type) {
    case OL_GSON_STRING:
        if (out && cJSON_IsString(json))
            ol_gson_write_string(out, json->valuestring);
        return ol_codec_expect(codec, json, cJSON_IsString(json), "a string");
    case OL_GSON_DOUBLE:
        if (out && cJSON_IsNumber(json))
            put(out, ol_java_double_text(json->valuedouble).text);
        return ol_codec_expect(codec, json, cJSON_IsNumber(json), "a number");
    case OL_GSON_LONG:
        if (!ol_codec_integer(codec, json, INT64_MIN, INT64_MAX, &integer))
            return false;
        if (out)
            g_string_append_printf(out, "%" PRId64, integer);
        return true;
    default:
        if (!ol_codec_expect(codec, json, cJSON_IsObject(json), "an object"))
            return false;
        put(out, "{");
        if (field->fields ? !walk_object(codec, out, json, field->fields)
                          : !walk_map(codec, out, json))
            return json->string && ol_fail_within(&codec->error, "%s", json->string);
        put(out, "}");
        return true;
    }
}

bool ol_gson_check(ol_codec *codec, const cJSON *object, const ol_gson_field *fields)
{
    return ol_gson_write(codec, NULL, object, fields);
}

bool ol_gson_write(ol_codec *codec, GString *out, const cJSON *object, const ol_gson_field *fields)
{
    return walk_value(codec, out, object,
                      &(ol_gson_field){.type = OL_GSON_OBJECT, .fields = fields});
}
