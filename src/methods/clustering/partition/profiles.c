/* A trait is a numeric column, or one level of a text column taken as 0 or 1. */
#include "methods/clustering/partition/profiles.h"

#include "core/result.h"

#include <math.h>

enum { MOST_LEVELS = 50 };

/* One trait in one cluster: a row of `profiles`. */
typedef struct profile {
    double cluster, n, mean, overall, effect;
} profile;

typedef struct profiler {
    const mw_profiling *source;
    const mw_partition *partition;
    double *values; /* of the trait at hand for each unit; NaN is missing */
    size_t n_traits;
    profile *profiles;
    const char **column_of, **level_of, **title_of; /* each trait */
    size_t n_columns;
    const char **columns, **measures;
    double *effect_sizes;
} profiler;

static size_t row_of(const profiler *job, size_t unit)
{
    return job->source->rows ? (size_t)job->source->rows[unit] : unit;
}

/* Sets each cluster's weight and mean, and gives the variance over all of them. */
static double find_means(const profiler *job, profile *clusters)
{
    const mw_partition *partition = job->partition;
    double weight = 0, mean = 0, squares = 0;
    for (size_t k = 0; k < partition->n_clusters; k++)
        clusters[k] = (profile){.cluster = (double)k + 1};
    for (size_t i = 0; i < partition->n_units; i++) {
        const double x = job->values[i], w = mw_weight_at(job->source->weights, i);
        if (!isfinite(x) || w == 0)
            continue;
        clusters[partition->cluster[i]].n += w;
        clusters[partition->cluster[i]].mean += w * x;
        weight += w;
        const double step = x - mean;
        mean += step * (w / weight);
        squares += w * step * (x - mean);
    }
    for (size_t k = 0; k < partition->n_clusters; k++) {
        clusters[k].mean = clusters[k].n > 0 ? clusters[k].mean / clusters[k].n : NAN;
        clusters[k].overall = mean;
    }
    return squares / weight;
}

/* Keeps the trait if it varies. `*explained` is its share of variance between the clusters. */
static mw_status add_trait(mw_run *run, profiler *job, const char *column, const char *level,
                           double *explained)
{
    const size_t n_clusters = job->partition->n_clusters, trait = job->n_traits;
    MW_RESIZE(run, job->profiles, (trait + 1) * n_clusters);
    profile *clusters = job->profiles + trait * n_clusters;
    const double variance = find_means(job, clusters);
    double between = 0, weight = 0;
    *explained = 0;
    if (!(variance > 0 && isfinite(variance)))
        return MW_OK;
    for (profile *cluster = clusters; cluster < clusters + n_clusters; cluster++) {
        cluster->effect = (cluster->mean - cluster->overall) / sqrt(variance);
        between += cluster->n > 0 ? cluster->n * cluster->effect * cluster->effect : 0;
        weight += cluster->n;
    }
    *explained = between / weight;
    job->n_traits++;
    job->column_of[trait] = column;
    job->level_of[trait] = level;
    return mw_format(run, &job->title_of[trait], "%s%s%s", column, *level ? ": " : "", level);
}

static mw_status profile_numbers(mw_run *run, profiler *job, const mw_column *column)
{
    for (size_t i = 0; i < job->partition->n_units; i++)
        job->values[i] = mw_number_at(column, row_of(job, i));
    job->measures[job->n_columns] = "eta squared";
    return add_trait(run, job, column->name, "", &job->effect_sizes[job->n_columns]);
}

/* Chi-square over n is the sum of the levels' explained shares, each times 1 - its own share. */
static mw_status profile_categories(mw_run *run, profiler *job, const mw_column *column)
{
    const size_t n_clusters = job->partition->n_clusters, n_before = job->n_traits;
    mw_factor factor;
    MW_TRY(mw_column_as_factor(run, job->source->data, column, &factor));
    if (factor.levels.count > MW_MIN(MOST_LEVELS, job->partition->n_units - 1))
        return MW_OK;
    double inertia = 0, explained;
    for (size_t level = 0; level < factor.levels.count; level++) {
        for (size_t i = 0; i < job->partition->n_units; i++) {
            const int32_t code = factor.codes[row_of(job, i)];
            job->values[i] = code == MW_MISSING_CODE ? NAN : (double)((size_t)code == level);
        }
        MW_TRY(add_trait(run, job, column->name, factor.levels.text[level], &explained));
        if (explained > 0)
            inertia += explained * (1 - job->profiles[(job->n_traits - 1) * n_clusters].overall);
    }
    const double shorter_side = (double)MW_MIN(job->n_traits - n_before, n_clusters);
    job->measures[job->n_columns] = "Cramer's V";
    job->effect_sizes[job->n_columns] = sqrt(inertia / MW_MAX(1, shorter_side - 1));
    return MW_OK;
}

static mw_status add_tables(mw_run *run, const profiler *job)
{
    const size_t n_rows = job->n_traits * job->partition->n_clusters;
    const ptrdiff_t stride = sizeof(profile) / sizeof(double);
    int32_t *trait;
    MW_NEW(run, trait, n_rows);
    for (size_t row = 0; row < n_rows; row++)
        trait[row] = (int32_t)(row / job->partition->n_clusters);
    MW_TRY(mw_begin_table(run, "profiles", n_rows));
    MW_TRY(mw_add_text_column(run, "trait", trait, (mw_labels){job->n_traits, job->title_of}));
    MW_TRY(mw_add_text_column(run, "column", trait, (mw_labels){job->n_traits, job->column_of}));
    MW_TRY(mw_add_text_column(run, "level", trait, (mw_labels){job->n_traits, job->level_of}));
    MW_TRY(mw_add_column(run, "cluster", &job->profiles->cluster, stride));
    MW_TRY(mw_add_column(run, "n", &job->profiles->n, stride));
    MW_TRY(mw_add_column_with_gaps(run, "mean", &job->profiles->mean, stride));
    MW_TRY(mw_add_column(run, "overall", &job->profiles->overall, stride));
    MW_TRY(mw_add_column_with_gaps(run, "effect", &job->profiles->effect, stride));
    MW_TRY(mw_begin_table(run, "effects", job->n_columns));
    MW_TRY(mw_add_text_column(run, "column", NULL, (mw_labels){job->n_columns, job->columns}));
    MW_TRY(mw_add_text_column(run, "measure", NULL, (mw_labels){job->n_columns, job->measures}));
    return mw_add_column(run, "effect_size", job->effect_sizes, 1);
}

/* On the scale of a correlation, where the two measures can be compared. */
static double strength(const profiler *job, size_t column)
{
    const double size = job->effect_sizes[column];
    return job->measures[column][0] == 'e' ? sqrt(size) : size;
}

static mw_status describe(mw_run *run, const profiler *job)
{
    size_t strongest = 0;
    for (size_t j = 1; j < job->n_columns; j++)
        strongest = strength(job, j) > strength(job, strongest) ? j : strongest;
    MW_TRY(mw_add_finding(run,
                          "Of the columns that were not used, the clusters differ most on "
                          "\"%.100s\" (%s %.2f).",
                          job->columns[strongest], job->measures[strongest],
                          job->effect_sizes[strongest]));
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = "The clusters on the columns that were not used",
                        .caption = "How far each cluster's mean or share lies from that of all, "
                                   "in standard deviations.",
                        .tables = MW_LABELS_OF("profiles"),
                        .settings =
                            MW_SETTINGS({"x", .text = "cluster"}, {"y", .text = "trait"},
                                        {"value", .text = "effect"}, {"x-title", .text = "Cluster"},
                                        {"y-title", .text = ""})});
}

mw_status mw_report_profiles(mw_run *run, const mw_profiling *source, const mw_partition *partition)
{
    const size_t n_columns = source->columns.count;
    if (n_columns == 0 || partition->n_clusters < 2)
        return MW_OK;
    profiler job = {source, partition};
    MW_NEW(run, job.values, partition->n_units);
    MW_NEW(run, job.column_of, n_columns * MOST_LEVELS);
    MW_NEW(run, job.level_of, n_columns * MOST_LEVELS);
    MW_NEW(run, job.title_of, n_columns * MOST_LEVELS);
    MW_NEW(run, job.columns, n_columns);
    MW_NEW(run, job.measures, n_columns);
    MW_NEW(run, job.effect_sizes, n_columns);
    for (size_t j = 0; j < n_columns; j++) {
        const mw_column *column = source->columns.column[j];
        const size_t n_before = job.n_traits;
        MW_TRY(column->numbers && !column->doubt ? profile_numbers(run, &job, column)
                                                 : profile_categories(run, &job, column));
        if (job.n_traits > n_before)
            job.columns[job.n_columns++] = column->name;
        MW_TRY(mw_poll(run));
    }
    if (job.n_columns == 0)
        return MW_OK;
    MW_TRY(add_tables(run, &job));
    return describe(run, &job);
}
