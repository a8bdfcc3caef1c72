#include "models/aurora/filter.h"

#include "models/aurora/reader.h"
#include "models/aurora/veto.h"
#include "support/limits.h"

struct ol_aurora_query {
    ol_aurora_config config;
    ol_aurora_spread *spread;
    int64_t now_ms;
};

static bool read_query(const ol_aurora_reader *reader, const cJSON *json, ol_aurora_query *query)
{
    static const char *const keys[] = {"job", "running_on", "now_ms", NULL};
    const cJSON *placed = NULL;
    if (!ol_aurora_read_object(reader, json, "a job file", keys, 1) ||
        !ol_aurora_read_config(reader, cJSON_GetObjectItemCaseSensitive(json, "job"),
                               &query->config) ||
        !ol_aurora_read_integer(reader, json, "now_ms", INT64_MIN, INT64_MAX, &query->now_ms) ||
        !ol_aurora_read_list(reader, json, "running_on", &placed))
        return false;

    query->spread = ol_aurora_spread_new(reader->arena);
    for (; placed; placed = placed->next) {
        ol_aurora_host host;
        if (!ol_aurora_read_labels(reader, placed, &host))
            return false;
        ol_aurora_spread_add(query->spread, &host, 1);
    }
    return true;
}

const ol_aurora_query *ol_aurora_query_read(ol_arena *arena, const char *path, ol_error *err)
{
    const char *text = ol_file_read_text(arena, path, OL_MAX_SCENARIO_BYTES, "a job file", err);
    ol_aurora_reader reader = {arena, ol_file_label(path), text, err};
    const cJSON *json = text ? ol_json_parse(arena, text, reader.file, err) : NULL;
    ol_aurora_query *query = OL_NEW(arena, ol_aurora_query);
    return json && read_query(&reader, json, query) ? query : NULL;
}

ol_aurora_verdict ol_aurora_query_judge(ol_arena *arena, const ol_aurora_query *query,
                                        const ol_offer *offer)
{
    ol_aurora_offer converted = ol_aurora_offer_convert(arena, offer);
    ol_aurora_request request = {.config = &query->config,
                                 .spread = query->spread,
                                 .now_ms = query->now_ms,
                                 .threshold_ms = OL_AURORA_THRESHOLD_MS};
    ol_aurora_vetoes vetoes = ol_aurora_veto(arena, &request, &converted);

    ol_aurora_reason *reasons = OL_NEW_ARRAY(arena, ol_aurora_reason, vetoes.n);
    for (size_t i = 0; i < vetoes.n; i++)
        reasons[i] = (ol_aurora_reason){ol_aurora_veto_name(vetoes.type), vetoes.messages[i]};
    return (ol_aurora_verdict){
        .reasons = reasons,
        .n_reasons = vetoes.n,
        .host = ol_json_adopt(arena, ol_aurora_host_to_json(&converted.host)),
        .dedicated = ol_aurora_host_is_dedicated(&converted.host),
        .has_unavailability = converted.has_unavailability,
        .unavailable_from_ms = converted.unavailable_from_ms,
    };
}
