#include "mesos/value_text.h"

#include "mesos/resources.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static char *without_spaces(ol_arena *arena, const char *text)
{
    char *copy = ol_arena_strdup(arena, text), *end = copy;
    for (; *text; text++) {
        if (*text != ' ')
            *end++ = *text;
    }
    *end = '\0';
    return g_strstrip(copy);
}

static bool is_balanced(const char *text, char open, char close)
{
    ptrdiff_t depth = 0;
    for (; *text && depth >= 0; text++)
        depth += (*text == open) - (*text == close);
    return depth == 0;
}

static bool parse_range(char *text, ol_range *range, ol_error *err)
{
    const char *begin = g_strstrip(strsep(&text, "-"));
    if (!text)
        return ol_fail(err, "a range needs both its ends, as in [%s-%s]", begin, begin);
    const char *end = g_strstrip(text);
    guint64 low, high;
    if (!g_ascii_string_to_unsigned(begin, 10, 0, G_MAXUINT64, &low, NULL) ||
        !g_ascii_string_to_unsigned(end, 10, 0, G_MAXUINT64, &high, NULL))
        return ol_fail(err, "the range %s-%s is not a pair of whole numbers", begin, end);
    *range = (ol_range){low, high};
    return low <= high || ol_fail(err, "the range %s-%s runs backwards", begin, end);
}

/* Stricter than Mesos, which pairs numbers up whatever parts them and so reads [80,443] as
 * [80-443]. Nobody means that. */
static bool parse_ranges(ol_arena *arena, char *text, ol_value *value, ol_error *err)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(ol_range));
    for (char *rest, *item; (item = strtok_r(text, "[],\r\n", &rest)); text = NULL) {
        ol_range range;
        if (*g_strstrip(item) == '\0')
            continue;
        if (!parse_range(item, &range, err))
            return false;
        g_array_append_val(ranges, range);
    }
    ol_range *all = (ol_range *)(void *)ranges->data;
    size_t n = ranges->len ? ol_ranges_normalize(all, ranges->len) : 0;
    *value = (ol_value){OL_VALUE(RANGES), .ranges = ol_ranges_value_new(arena, all, n)};
    return true;
}

static ol_value parse_set(ol_arena *arena, char *text)
{
    Mesos__V1__Value__Set *set = OL_MESSAGE(arena, value__set);
    set->item = OL_NEW_ARRAY(arena, char *, strlen(text) / 2);
    for (char *rest, *item; (item = strtok_r(text, "{},\r\n", &rest)); text = NULL)
        set->item[set->n_item++] = item;
    return (ol_value){OL_VALUE(SET), .set = set};
}

bool ol_value_parse(ol_arena *arena, const char *text, ol_value *value, ol_error *err)
{
    char *bare = without_spaces(arena, text);
    if (*bare == '\0')
        return ol_fail(err, "the value is missing");
    if (!is_balanced(bare, '[', ']') || !is_balanced(bare, '{', '}') ||
        !is_balanced(bare, '(', ')'))
        return ol_fail(err, "its brackets do not match");
    if (strpbrk(bare + 1, "[{"))
        return ol_fail(err, "'[' and '{' can only start a value");
    if (strchr("[{", *bare) && strpbrk(bare, *bare == '[' ? "]" : "}")[1] != '\0')
        return ol_fail(err, "something follows its closing bracket: is a ';' missing?");
    if (*bare == '[')
        return parse_ranges(arena, bare, value, err);

    double number;
    ol_error no_number;
    if (*bare == '{')
        *value = parse_set(arena, bare);
    else if (ol_parse_number(bare, &number, &no_number) && number >= 0)
        *value = (ol_value){OL_VALUE(SCALAR), .scalar = ol_scalar_value_new(arena, fabs(number))};
    else
        *value = (ol_value){OL_VALUE(TEXT), .text = ol_text_value_new(arena, bare)};
    return true;
}

void ol_value_write(GString *out, ol_value value)
{
    if (value.scalar) {
        g_string_append(out, ol_number_text(value.scalar->value).text);
    } else if (value.ranges) {
        g_string_append_c(out, '[');
        for (size_t i = 0; i < value.ranges->n_range; i++)
            g_string_append_printf(out, "%s%" PRIu64 "-%" PRIu64, i ? "," : "",
                                   value.ranges->range[i]->begin, value.ranges->range[i]->end);
        g_string_append_c(out, ']');
    } else if (value.set) {
        g_string_append_c(out, '{');
        for (size_t i = 0; i < value.set->n_item; i++)
            g_string_append_printf(out, "%s%s", i ? "," : "", value.set->item[i]);
        g_string_append_c(out, '}');
    } else if (value.text) {
        g_string_append(out, value.text->value);
    }
}
