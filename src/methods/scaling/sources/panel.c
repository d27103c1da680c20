/* From place x time x variable data to a source for each variable and period. */
#include "core/dates.h"
#include "core/likely_names.h"
#include "core/matching.h"
#include "core/result.h"
#include "methods/scaling/sources/sources.h"
#include "numeric/order.h"

#include <math.h>

enum { N_MODES = 3, USUAL_PERIOD = 5 };

typedef struct panel {
    const mw_data *data;
    mw_tensor x;
    int place, time, variable; /* the modes */
    size_t stride[N_MODES];
    bool by_rank;
    const int32_t *time_order; /* the levels from the earliest on; NULL if that is their order */
} panel;

static bool are_times(mw_labels labels)
{
    double value;
    for (size_t i = 0; i < labels.count; i++)
        if (!mw_parse_number(labels.text[i], &value) && !mw_parse_date(labels.text[i], &value))
            return false;
    return true;
}

static mw_status find_time(mw_run *run, const char *name, panel *p)
{
    const mw_mode *modes = p->x.modes;
    p->time = name ? -1 : are_times(modes[2].labels) && !are_times(modes[1].labels) ? 2 : 1;
    for (int m = N_MODES - 1; m >= 0; m--)
        if (name ? mw_same_ignoring_case(modes[m].name, name)
                 : mw_is_named_like_time(modes[m].name))
            p->time = m;
    char hint[MW_HINT_SIZE];
    if (p->time < 0)
        return mw_fail(
            run, MW_BAD_USAGE, "--time: %s has no mode \"%.100s\". %s", mw_source_name(p->data),
            name,
            mw_suggest(name, MW_LABELS_OF(modes[0].name, modes[1].name, modes[2].name), hint));
    MW_TRY(mw_raise_doubt(run, modes[p->time].doubt));
    /* Words such as months come in the order of the file. */
    p->time_order = are_times(modes[p->time].labels) ? NULL : modes[p->time].write_order;
    return mw_record_option(run, (mw_value){"time", MW_VALUE_TEXT, .text = modes[p->time].name});
}

/* Positive for a name of places, negative for one of variables, and otherwise 0. */
static int judge_name(const char *name)
{
    const mw_labels places =
        MW_LABELS_OF("place*", "state*", "countr*", "county", "nation", "region*", "province*",
                     "prefecture*", "district*", "city", "town", "municipality", "area", "location",
                     "site", "station", "geo*", "land", "都道府県");
    const mw_labels variables =
        MW_LABELS_OF("variable*", "indicator*", "measure*", "item*", "series", "column");
    return mw_matches_any(name, places) - mw_matches_any(name, variables);
}

/* The first of the two modes beside the time, unless their names say otherwise. */
static mw_status find_places(mw_run *run, panel *p)
{
    enum { FEW_PLACES = 8, MANY_TIMES_AS_MANY = 3 };
    const int first = p->time == 0 ? 1 : 0, second = N_MODES - first - p->time;
    const mw_mode *a = &p->x.modes[first], *b = &p->x.modes[second];
    const bool is_open = p->data->kind == MW_TABLE && !run->common->modes;
    const int lead = is_open ? judge_name(a->name) - judge_name(b->name) : 1;
    if (lead == 0 && a->labels.count < FEW_PLACES &&
        b->labels.count > MANY_TIMES_AS_MANY * a->labels.count)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the places may be the %zu of \"%.80s\" or the %zu of \"%.80s\". Name "
                       "them first in --modes, as in --modes '%.80s,%.80s,%.80s'",
                       mw_source_name(p->data), a->labels.count, a->name, b->labels.count, b->name,
                       b->name, p->x.modes[p->time].name, a->name);
    p->place = lead < 0 ? second : first;
    p->variable = N_MODES - p->place - p->time;
    return MW_OK;
}

static mw_status read_panel(mw_run *run, const mw_data *data, const char *time, panel *p)
{
    *p = (panel){data};
    MW_TRY(mw_read_tensor(run, data, &(mw_tensor_rules){.min_modes = N_MODES, .max_modes = N_MODES},
                          &p->x));
    MW_TRY(find_time(run, time, p));
    MW_TRY(find_places(run, p));
    p->stride[0] = p->x.extent[1] * p->x.extent[2];
    p->stride[1] = p->x.extent[2];
    p->stride[2] = 1;
    return MW_OK;
}

static size_t level_at(const int32_t *order, size_t position)
{
    return order ? (size_t)order[position] : position;
}

/* Each place's mean over the times `begin` to `end` - 1; NaN if it has no value in them. */
static void pool(const panel *p, size_t variable, size_t begin, size_t end, double *means)
{
    for (size_t i = 0; i < p->x.extent[p->place]; i++) {
        const double *series =
            p->x.values + i * p->stride[p->place] + variable * p->stride[p->variable];
        double sum = 0, count = 0;
        for (size_t t = begin; t < end; t++) {
            const double value = series[level_at(p->time_order, t) * p->stride[p->time]];
            sum += isnan(value) ? 0 : value;
            count += !isnan(value);
        }
        means[i] = sum / count;
    }
}

/* Tied values share their mean rank. */
static mw_status rank(mw_run *run, double *values, size_t count)
{
    mw_keyed *items;
    size_t n_observed = 0;
    MW_NEW(run, items, 2 * count);
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            items[n_observed++] = (mw_keyed){values[i], i};
    mw_sort_keyed(items, n_observed, items + count);
    for (size_t begin = 0, end = 0; begin < n_observed; begin = end) {
        while (end < n_observed && items[end].key == items[begin].key)
            end++;
        for (size_t at = begin; at < end; at++)
            values[items[at].index] = (double)(begin + end + 1) / 2;
    }
    mw_release(run, items);
    return MW_OK;
}

/* Over the places that have a value. Values that differ only by rounding all become 0. */
static void standardise(double *values, size_t count)
{
    double largest = 0, mean = 0, sum_of_squares = 0, n_observed = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(values[i]));
        n_observed += !isnan(values[i]);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] /= largest > 0 ? largest : 1;
        mean += isnan(values[i]) ? 0 : values[i] / n_observed;
    }
    for (size_t i = 0; i < count; i++)
        sum_of_squares += isnan(values[i]) ? 0 : (values[i] - mean) * (values[i] - mean);
    const double deviation = sqrt(sum_of_squares / n_observed);
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) * (deviation > 1e-12 ? 1 / deviation : 0);
}

/* A place without a value keeps the standing that it has in the nearest period. */
static mw_status fill_gaps(mw_run *run, const panel *p, size_t variable, mw_matrix scores)
{
    mw_matrix given;
    MW_TRY(mw_scratch_copy(run, scores, &given));
    for (size_t t = 0; t < scores.n_rows; t++) {
        for (size_t i = 0; i < scores.n_columns; i++) {
            double *score = &mw_row(scores, t)[i];
            for (size_t gap = 1; isnan(*score) && gap < scores.n_rows; gap++) {
                *score = gap <= t ? mw_row(given, t - gap)[i] : NAN;
                if (isnan(*score) && t + gap < scores.n_rows)
                    *score = mw_row(given, t + gap)[i];
            }
            if (isnan(*score))
                return mw_fail(run, MW_BAD_DATA,
                               "%s: \"%.80s\" has no value at all for \"%.80s\". Leave out one of "
                               "the two with --where",
                               mw_source_name(p->data), p->x.modes[p->place].labels.text[i],
                               p->x.modes[p->variable].labels.text[variable]);
        }
        standardise(mw_row(scores, t), scores.n_columns);
    }
    mw_release(run, given.values);
    return MW_OK;
}

static mw_status name_periods(mw_run *run, const panel *p, size_t length, mw_labels *names)
{
    const mw_labels times = p->x.modes[p->time].labels;
    const size_t count = (times.count + length - 1) / length;
    const char **text;
    MW_NEW(run, text, count);
    for (size_t period = 0; period < count; period++) {
        const size_t first = period * length, last = MW_MIN(first + length, times.count) - 1;
        text[period] = times.text[level_at(p->time_order, first)];
        if (last > first)
            MW_TRY(mw_format(run, &text[period], "%s–%s", text[period],
                             times.text[level_at(p->time_order, last)]));
    }
    *names = (mw_labels){count, text};
    return MW_OK;
}

/* Variable by variable, each from its earliest period on. They are written in the file's order. */
static mw_status name_sources(mw_run *run, const mw_mode *variables, mw_sources *sources)
{
    const size_t n_periods = sources->times.count;
    const char **text;
    int32_t *order;
    MW_NEW(run, text, sources->n_sources);
    MW_NEW(run, order, sources->n_sources);
    MW_NEW(run, sources->variable, sources->n_sources);
    MW_NEW(run, sources->time, sources->n_sources);
    for (size_t k = 0; k < sources->n_sources; k++) {
        sources->variable[k] = (int32_t)(k / n_periods);
        sources->time[k] = (int32_t)(k % n_periods);
        order[k] =
            (int32_t)(level_at(variables->write_order, k / n_periods) * n_periods + k % n_periods);
        MW_TRY(mw_format(run, &text[k], "%s %s", variables->labels.text[k / n_periods],
                         sources->times.text[k % n_periods]));
    }
    sources->sources = (mw_mode){"source", {sources->n_sources, text}, order};
    return MW_OK;
}

static mw_status pool_periods(mw_run *run, const panel *p, size_t length, mw_sources *sources)
{
    const mw_mode *places = &p->x.modes[p->place], *variables = &p->x.modes[p->variable];
    *sources = (mw_sources){places->labels.count, .objects = *places, .unit = 1,
                            .variables = variables->labels};
    MW_TRY(name_periods(run, p, length, &sources->times));
    const size_t n_periods = sources->times.count;
    sources->n_sources = variables->labels.count * n_periods;
    MW_TRY(name_sources(run, variables, sources));
    MW_NEW(run, sources->self_similarity, sources->n_sources);
    MW_TRY(mw_scratch_matrix(run, sources->n_sources, sources->n_objects, &sources->scores));
    for (size_t v = 0; v < variables->labels.count; v++) {
        const mw_matrix scores = mw_rows(sources->scores, v * n_periods, (v + 1) * n_periods);
        for (size_t period = 0; period < n_periods; period++) {
            pool(p, v, period * length, MW_MIN((period + 1) * length, p->x.extent[p->time]),
                 mw_row(scores, period));
            if (p->by_rank)
                MW_TRY(rank(run, mw_row(scores, period), scores.n_columns));
            standardise(mw_row(scores, period), scores.n_columns);
        }
        MW_TRY(fill_gaps(run, p, v, scores));
    }
    return MW_OK;
}

mw_status mw_sources_of_panel(mw_run *run, const mw_data *data, const mw_source_options *options,
                              mw_source_data *read)
{
    panel p;
    if (run->common->proximity != MW_PROXIMITY_UNSAID || options->symmetrise)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--time, --period and --ranks are for place x time x variable data, and --proximity "
            "and --symmetrise for proximities. Give one kind");
    MW_TRY(read_panel(run, data, options->time, &p));
    p.by_rank = options->ranks;
    const size_t length = options->period.given ? (size_t)options->period.value
                          : p.x.extent[p.time] >= 2 * (size_t)USUAL_PERIOD ? USUAL_PERIOD
                                                                           : 1;
    MW_TRY(mw_record_option(run, (mw_value){"period", MW_VALUE_INTEGER, .number = (double)length}));
    MW_TRY(pool_periods(run, &p, length, &read->fitted));
    MW_TRY(pool_periods(run, &p, 1, &read->single_times));
    MW_TRY(mw_add_procedure(
        run,
        "The places are the levels of \"%.80s\". The %zu times of \"%.80s\" were averaged in %zu "
        "period%s of up to %zu. Each variable was %sstandardised over the places in each period, "
        "and "
        "gave one source, whose dissimilarities are the absolute differences.",
        p.x.modes[p.place].name, p.x.extent[p.time], p.x.modes[p.time].name,
        read->fitted.times.count, mw_plural(read->fitted.times.count), length,
        p.by_rank ? "ranked and " : ""));
    return p.x.n_missing == 0
               ? MW_OK
               : mw_warn(
                     run,
                     "%zu cell%s missing. A period's mean is that of the times present; a place "
                     "with none keeps its standardised value from the nearest period or time.",
                     p.x.n_missing, p.x.n_missing == 1 ? " is" : "s are");
}
