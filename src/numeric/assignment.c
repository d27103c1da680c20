/* The Hungarian method, by shortest augmenting paths (Jonker and Volgenant 1987). */
#include "numeric/assignment.h"

/* Agents are the shorter side of the matrix, and jobs the longer. */
typedef struct matching {
    const double *cost;
    size_t n_jobs, agent_stride, job_stride;
    double *agent_price, *job_price, *distance;
    int32_t *job_of_agent, *agent_of_job, *reached_from;
    bool *settled;
} matching;

/* Shortens the paths that can pass through `agent`, and returns the nearest unsettled job. */
static size_t relax(matching *m, int32_t agent, double distance_to_agent)
{
    const double *costs = m->cost + (size_t)agent * m->agent_stride;
    size_t nearest = m->n_jobs;
    for (size_t job = 0; job < m->n_jobs; job++) {
        if (m->settled[job])
            continue;
        const double distance = distance_to_agent + costs[job * m->job_stride] -
                                m->agent_price[agent] - m->job_price[job];
        if (m->reached_from[job] == MW_MISSING_CODE || distance < m->distance[job]) {
            m->distance[job] = distance;
            m->reached_from[job] = agent;
        }
        if (nearest == m->n_jobs || m->distance[job] < m->distance[nearest])
            nearest = job;
    }
    return nearest;
}

static size_t find_free_job(matching *m, int32_t newcomer)
{
    for (size_t job = 0; job < m->n_jobs; job++) {
        m->settled[job] = false;
        m->reached_from[job] = MW_MISSING_CODE;
    }
    size_t job = relax(m, newcomer, 0.0);
    while (m->agent_of_job[job] != MW_MISSING_CODE) {
        m->settled[job] = true;
        job = relax(m, m->agent_of_job[job], m->distance[job]);
    }
    return job;
}

static void add_agent(matching *m, int32_t newcomer)
{
    const size_t free_job = find_free_job(m, newcomer);
    m->agent_price[newcomer] += m->distance[free_job];
    for (size_t job = 0; job < m->n_jobs; job++) {
        if (!m->settled[job])
            continue;
        const double slack = m->distance[free_job] - m->distance[job];
        m->agent_price[m->agent_of_job[job]] += slack;
        m->job_price[job] -= slack;
    }
    for (int32_t job = (int32_t)free_job; job != MW_MISSING_CODE;) {
        const int32_t agent = m->reached_from[job], given_up = m->job_of_agent[agent];
        m->agent_of_job[job] = agent;
        m->job_of_agent[agent] = job;
        job = given_up;
    }
}

static mw_status new_unmatched(mw_run *run, size_t count, int32_t **partners)
{
    MW_NEW_UNSET(run, *partners, count);
    for (size_t i = 0; i < count; i++)
        (*partners)[i] = MW_MISSING_CODE;
    return MW_OK;
}

mw_status mw_best_assignment(mw_run *run, mw_matrix cost, int32_t *column_of_row)
{
    const size_t mark = mw_mark(run), n_agents = MW_MIN(cost.n_rows, cost.n_columns);
    const bool rows_are_agents = cost.n_rows <= cost.n_columns;
    matching m = {.cost = cost.values,
                  .n_jobs = MW_MAX(cost.n_rows, cost.n_columns),
                  .agent_stride = rows_are_agents ? cost.stride : 1,
                  .job_stride = rows_are_agents ? 1 : cost.stride};
    MW_NEW(run, m.agent_price, n_agents);
    MW_NEW(run, m.job_price, m.n_jobs);
    MW_NEW(run, m.distance, m.n_jobs);
    MW_NEW(run, m.reached_from, m.n_jobs);
    MW_NEW(run, m.settled, m.n_jobs);
    MW_TRY(new_unmatched(run, n_agents, &m.job_of_agent));
    MW_TRY(new_unmatched(run, m.n_jobs, &m.agent_of_job));

    for (size_t agent = 0; agent < n_agents; agent++) {
        MW_TRY(mw_poll(run));
        add_agent(&m, (int32_t)agent);
    }
    for (size_t row = 0; row < cost.n_rows; row++)
        column_of_row[row] = rows_are_agents ? m.job_of_agent[row] : m.agent_of_job[row];
    mw_rewind(run, mark);
    return MW_OK;
}
