#include "formats/codec.h"

void ol_codec_warn(ol_codec *codec, const char *format, ...)
{
    if (codec->warning)
        return;
    va_list arguments;
    va_start(arguments, format);
    codec->warning = ol_arena_vprintf(codec->arena, format, arguments);
    va_end(arguments);
}

static bool blame_member(ol_codec *codec, const cJSON *json)
{
    codec->culprit = json;
    return json->string && ol_fail_within(&codec->error, "%s", json->string);
}

bool ol_codec_expect(ol_codec *codec, const cJSON *json, bool is_right, const char *what)
{
    if (is_right)
        return true;
    ol_error_set(&codec->error, "expected %s, found %s", what, ol_json_kind(json));
    return blame_member(codec, json);
}

bool ol_codec_object(ol_codec *codec, const cJSON *json, const char *const *keys)
{
    if (!ol_codec_expect(codec, json, cJSON_IsObject(json), "an object"))
        return false;
    for (const cJSON *member = json->child; member; member = member->next) {
        if (!g_strv_contains(keys, member->string)) {
            ol_error_unknown(&codec->error, "key", member->string, keys);
            codec->culprit = member;
            return false;
        }
    }
    return true;
}

const cJSON *ol_codec_member(const cJSON *object, const char *key)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(member) ? NULL : member;
}

const cJSON *ol_codec_required(ol_codec *codec, const cJSON *object, const char *key)
{
    const cJSON *member = ol_codec_member(object, key);
    if (!member)
        ol_codec_blame(codec, object, "'%s' is missing", key);
    return member;
}

bool ol_codec_integer(ol_codec *codec, const cJSON *json, int64_t min, int64_t max,
                      int64_t *integer)
{
    ol_short_text buffer;
    return ol_codec_expect(codec, json, cJSON_IsNumber(json), "a whole number") &&
           (ol_parse_integer(ol_json_digits(json, &buffer), min, max, integer, &codec->error) ||
            blame_member(codec, json));
}

void ol_codec_guess_mistake(ol_codec *codec, ol_bytes bytes)
{
    enum { ENOUGH = 32 };
    if (bytes.length == 0)
        return;
    g_autofree char *start = g_strndup((const char *)bytes.data, MIN(bytes.length, ENOUGH));
    /* JSON may start with a byte order mark. */
    bool is_json = g_regex_match_simple("^(\xef\xbb\xbf)?[[{]\\s*[\"{}]", start, G_REGEX_RAW, 0);
    if (is_json || g_regex_match_simple("^[0-9]+\n", start, G_REGEX_RAW, 0))
        ol_error_set(&codec->error, "%s; this looks like %s", codec->error.message,
                     is_json ? "JSON, which 'offerlab encode' turns into bytes"
                             : "a RecordIO stream, not one message");
}

cJSON *ol_codec_message_to_json(ol_codec *codec, const void *message)
{
    if (!codec->warning && !ol_message_fits_json(message))
        ol_codec_warn(codec,
                      "the JSON leaves out part of a %s: an unknown field or enum number, or text "
                      "that is not UTF-8",
                      ((const ProtobufCMessage *)message)->descriptor->short_name);
    return ol_message_to_json(message, OL_DIALECT_FILE);
}
