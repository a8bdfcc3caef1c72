#include "reading.h"

#include "engine/run.h"

static void add_line(void *context, G_GNUC_UNUSED bool is_error, const char *message)
{
    g_string_append_printf(context, "%s\n", message);
}

ol_reading reading_into(ol_arena *arena, GString *told)
{
    return (ol_reading){arena, &ol_engine_vocabulary, {add_line, told}};
}

const char *problems_of(ol_arena *arena, const char *text)
{
    g_autoptr(GString) told = g_string_new(NULL);
    ol_reading reading = reading_into(arena, told);
    ol_scenarios scenarios;
    bool sound = ol_scenarios_read_text(&reading, "t.yaml", text, &scenarios);
    assert_int_equal(sound, !told->len || strstr(told->str, "warning: "));
    return ol_arena_strdup(arena, told->str);
}

const ol_scenario *scenario_of(ol_arena *arena, const char *text)
{
    g_autoptr(GString) told = g_string_new(NULL);
    ol_reading reading = reading_into(arena, told);
    ol_scenarios scenarios;
    ol_scenarios_read_text(&reading, "t.yaml", text, &scenarios);
    assert_string_equal(told->str, "");
    assert_int_equal(scenarios.n, 1);
    return scenarios.items;
}

const char *agent_text(ol_arena *arena, const ol_agent_spec *agent)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ol_resources_write(text, agent->resources);
    if (agent->attributes.n)
        ol_attributes_write(g_string_append_c(text, ' '), agent->attributes);
    return ol_arena_strdup(arena, text->str);
}
