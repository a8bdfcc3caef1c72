#include "support/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static cJSON *spelt_number(double value, char *digits)
{
    cJSON *number = cJSON_CreateNumber(value);
    number->valueint = 0;
    number->valuestring = digits;
    return number;
}

cJSON *ol_json_integer(int64_t integer)
{
    return spelt_number((double)integer, g_strdup_printf("%" PRId64, integer));
}

cJSON *ol_json_unsigned(uint64_t integer)
{
    return spelt_number((double)integer, g_strdup_printf("%" PRIu64, integer));
}

cJSON *ol_json_number(double number)
{
    if (!isfinite(number))
        return cJSON_CreateString(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    return spelt_number(number, g_strdup(ol_number_text(number).text));
}

cJSON *ol_json_double(double number)
{
    if (!isfinite(number))
        return ol_json_number(number);
    ol_short_text digits = ol_number_text(number);
    return spelt_number(number,
                        g_strconcat(digits.text, strpbrk(digits.text, ".e") ? "" : ".0", NULL));
}

const char *ol_json_digits(const cJSON *number, ol_short_text *buffer)
{
    if (number->valuestring)
        return number->valuestring;
    *buffer = ol_number_text(number->valuedouble);
    return buffer->text;
}

const char *ol_json_kind(const cJSON *json)
{
    return cJSON_IsObject(json)   ? "an object"
           : cJSON_IsArray(json)  ? "an array"
           : cJSON_IsString(json) ? "a string"
           : cJSON_IsBool(json)   ? "a boolean"
           : cJSON_IsNumber(json) ? "a number"
                                  : "null";
}

static void delete_tree(void *json)
{
    cJSON_Delete(json);
}

cJSON *ol_json_adopt(ol_arena *arena, cJSON *json)
{
    return ol_arena_adopt(arena, json, delete_tree);
}

/* Writes a character that is not plain ASCII text, and returns the next. */
static const char *write_special(GString *out, const char *text)
{
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *meaning = strchr(meanings, *text);
    gunichar c = g_str_has_prefix(text, OL_JSON_NUL) ? 0 : g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(c)) {
        g_string_append(out, "\\ufffd");
        return text + 1;
    }
    if (meaning)
        g_string_append_c(g_string_append_c(out, '\\'), letters[meaning - meanings]);
    else if (g_unichar_iscntrl(c))
        g_string_append_printf(out, "\\u%04x", c);
    else
        g_string_append_unichar(out, c);
    return g_utf8_next_char(text);
}

void ol_json_write_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    while (*text) {
        const char *end = text;
        while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
            end++;
        g_string_append_len(out, text, end - text);
        text = *end ? write_special(out, end) : end;
    }
    g_string_append_c(out, '"');
}

static void start_line(GString *out, ol_json_style style, size_t depth)
{
    if (style == OL_JSON_ONE_LINE)
        return;
    size_t start = g_string_append_c(out, '\n')->len;
    memset(g_string_set_size(out, start + 2 * depth)->str + start, ' ', 2 * depth);
}

static void write_value(GString *out, const cJSON *json, ol_json_style style, size_t depth);

static void write_container(GString *out, const cJSON *json, ol_json_style style, size_t depth)
{
    bool is_object = cJSON_IsObject(json);
    g_string_append_c(out, is_object ? '{' : '[');
    for (const cJSON *item = json->child; item; item = item->next) {
        start_line(out, style, depth + 1);
        if (is_object) {
            ol_json_write_string(out, item->string);
            g_string_append(out, style == OL_JSON_ONE_LINE ? ":" : ": ");
        }
        write_value(out, item, style, depth + 1);
        if (item->next)
            g_string_append_c(out, ',');
        else
            start_line(out, style, depth);
    }
    g_string_append_c(out, is_object ? '}' : ']');
}

static void write_value(GString *out, const cJSON *json, ol_json_style style, size_t depth)
{
    ol_short_text buffer;
    if (cJSON_IsString(json))
        ol_json_write_string(out, json->valuestring);
    else if (cJSON_IsObject(json) || cJSON_IsArray(json))
        write_container(out, json, style, depth);
    else if (cJSON_IsNumber(json) || cJSON_IsRaw(json))
        g_string_append(out, ol_json_digits(json, &buffer));
    else
        g_string_append(out, cJSON_IsTrue(json) ? "true" : cJSON_IsFalse(json) ? "false" : "null");
}

void ol_json_write(GString *out, const cJSON *json, ol_json_style style)
{
    write_value(out, json, style, 0);
}
