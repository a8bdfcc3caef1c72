#include "models/first_fit/fit.h"

static bool short_of(GString *why, const char *name, double needed, double offered)
{
    if (why)
        g_string_append_printf(why, "needs %s %s, but the offer has %s",
                               ol_number_text(needed).text, name, ol_number_text(offered).text);
    return false;
}

static bool holds(const ol_pool *pool, const char *name, double amount, GString *why)
{
    return amount == 0 || ol_pool_holds(pool, name, amount) ||
           short_of(why, name, amount, ol_pool_sum(pool, name));
}

bool ol_ff_fits(const ol_ff_job *job, const ol_offer *offer, const ol_pool *pool, GString *why)
{
    const ol_ff_needs *needs = &job->needs;
    return ol_constraints_match(job->constraints, OL_MATCH_SUBSET, OL_ATTRIBUTES(offer), why) ==
               OL_CONSTRAINT_MET &&
           holds(pool, "cpus", needs->cpus, why) && holds(pool, "mem", needs->mem, why) &&
           holds(pool, "disk", needs->disk, why) && holds(pool, "gpus", needs->gpus, why) &&
           (needs->ports == 0 || needs->ports <= ol_pool_count_ports(pool) ||
            short_of(why, "ports", needs->ports, (double)ol_pool_count_ports(pool)));
}

ol_resource_list ol_ff_carve(const ol_ff_job *job, ol_pool *pool)
{
    ol_pieces pieces = {0};
    ol_pool_take(pool, "cpus", job->needs.cpus, &pieces);
    ol_pool_take(pool, "mem", job->needs.mem, &pieces);
    ol_pool_take(pool, "disk", job->needs.disk, &pieces);
    ol_pool_take(pool, "gpus", job->needs.gpus, &pieces);
    ol_pool_take_ports(pool, job->needs.ports, NULL, &pieces);
    return pieces.list;
}
