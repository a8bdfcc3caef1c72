#include "harness/test.h"

#include "support/json.h"
#include "support/limits.h"

#include <math.h>

static const char *written(ol_arena *arena, const cJSON *json, ol_json_style style)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ol_json_write(out, json, style);
    return ol_arena_strdup(arena, out->str);
}

/* The text written back, or else the error. */
static const char *reread(ol_arena *arena, const char *text)
{
    ol_error err;
    const cJSON *json = ol_json_parse(arena, text, "f", &err);
    return json ? written(arena, json, OL_JSON_ONE_LINE) : ol_arena_strdup(arena, err.message);
}

TEST(keeps_values_exact)
{
    static const char *const texts[] = {
        "[1700000000123456789,-9223372036854775808,18446744073709551615]",
        "[0.30000000000000004,1e+15,-0.0,4.0,0]",
        "{\"\":{},\"a\":[],\"A\":[true,false,null]}",
        "\"z\xc3\xbcrich \\\"\\\\\\b\\f\\n\\r\\t\\u001b\\u007f\\u009b\"",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_string_equal(reread(arena, texts[i]), texts[i]);
    assert_string_equal(reread(arena, " \"\\ud83d\\uDE80\\/\"\r\n"), "\"\xf0\x9f\x9a\x80/\"");
}

TEST(names_the_place_and_cause)
{
    static const char *const cases[][2] = {
        {"", "f:1:1: expected a JSON value, but the JSON ends here"},
        {"{} x", "f:1:4: expected the end of the JSON, found 'x'"},
        {"[01]", "f:1:2: a JSON number cannot start with 0"},
        {"[1.]", "f:1:4: expected a digit, found ']'"},
        {"-", "f:1:2: expected a digit, but the JSON ends here"},
        {"1e999", "f:1:1: the number is too large"},
        {"[1,\r\n ]", "f:2:2: JSON allows no comma before ']'"},
        {"[1 2]", "f:1:4: expected ',' or ']', found '2'"},
        {"{\"a\" 1}", "f:1:6: expected ':', found '1'"},
        {"{'a': 1}",
         "f:1:2: expected a key in double quotes, found '''; JSON strings take double quotes"},
        {"// hello\n1", "f:1:1: expected a JSON value, found '/'; JSON has no comments"},
        {"[NaN]", "f:1:2: expected a JSON value, found 'N'; JSON has no bare NaN or Infinity"},
        {"[None]", "f:1:2: expected a JSON value, found 'N'; JSON writes true, false and null"},
        {"```json", "f:1:1: expected a JSON value, found '`'; remove the Markdown fence"},
        {"<html>", "f:1:1: expected a JSON value, found '<'; this looks like HTML or XML"},
        {"[\xc2\xa0]", "f:1:2: expected a JSON value, found the character U+00A0"},
        {"{\"a\":1,\n\"a\":2}", "f:2:5: the key 'a' appears twice"},
        {"\"a\\u0000\"", "f:1:3: text cannot hold \\u0000"},
        {"\"\\u00zz\"", "f:1:2: unknown escape; write a backslash as \\\\"},
        {"\"\\", "f:1:2: unknown escape; write a backslash as \\\\"},
        {"\"\\ud83d!\"", "f:1:2: \\ud83d is half of a surrogate pair"},
        {"\"a\nb\"", "f:1:3: expected a closing '\"', found the character U+000A"},
        {"\"a\xff\"", "f:1:3: the byte 0xff is not UTF-8 text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(reread(arena, cases[i][0]), cases[i][1]);
}

TEST(finds_a_repeated_key_among_many)
{
    g_autoptr(GString) text = g_string_new("{");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(text, "\"k%d\":0,", i);
    assert_contains(reread(arena, g_string_append(text, "\"k57\":0}")->str), "'k57' appears twice");
}

TEST(bounds_nesting)
{
    char text[2 * OL_MAX_NESTING + 1] = {0};
    memset(text, ']', sizeof text - 1);
    memset(text, '[', OL_MAX_NESTING);
    assert_string_equal(reread(arena, text), text);
    text[OL_MAX_NESTING] = '[';
    assert_string_equal(reread(arena, text), "f:1:65: past the nesting limit of 64");
}

TEST(keeps_a_nul_when_asked)
{
    ol_error err;
    const cJSON *json = ol_json_parse_with_nul(arena, "\"a\\u0000b\"", "f", &err);
    assert_string_equal(written(arena, json, OL_JSON_ONE_LINE), "\"a\\u0000b\"");
}

TEST(knows_where_each_value_of_a_sequence_starts)
{
    const char *text = "{\"a\": 1}\n\n{\"\xc3\xa9\": [7, 8]}\n";
    ol_error err;
    const cJSON *values = ol_json_parse_sequence(arena, text, "f", &err);
    assert_int_equal(cJSON_GetArraySize(values), 2);
    const cJSON *eight = cJSON_GetArrayItem(cJSON_GetArrayItem(values, 1)->child, 1);
    ol_position at = ol_json_position("f", text, eight);
    assert_int_equal(at.line, 3);
    assert_int_equal(at.column, 11);
}

TEST(writes_built_trees)
{
    cJSON *list = cJSON_CreateArray(), *root = ol_json_adopt(arena, cJSON_CreateObject());
    cJSON_AddItemToObject(root, "n", list);
    cJSON_AddItemToArray(list, ol_json_integer(INT64_MAX));
    cJSON_AddItemToArray(list, ol_json_double(4));
    cJSON_AddItemToArray(list, ol_json_number(4));
    cJSON_AddItemToArray(list, ol_json_double(-INFINITY));
    cJSON_AddStringToObject(root, "s", "\xff");
    cJSON_AddObjectToObject(root, "e");
    assert_string_equal(written(arena, root, OL_JSON_INDENTED),
                        "{\n  \"n\": [\n    9223372036854775807,\n    4.0,\n    4,\n"
                        "    \"-Infinity\"\n  ],\n  \"s\": \"\\ufffd\",\n  \"e\": {}\n}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(keeps_values_exact),
        CASE(names_the_place_and_cause),
        CASE(finds_a_repeated_key_among_many),
        CASE(bounds_nesting),
        CASE(keeps_a_nul_when_asked),
        CASE(knows_where_each_value_of_a_sequence_starts),
        CASE(writes_built_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
