#include "methods/scaling/triadic/cube.h"

#include "core/long_form.h"
#include "core/memory.h"
#include "methods/scaling/stress/scaling.h"

enum { MOST_RESCALINGS = 2000 };

static const double MARGIN_TOLERANCE = 1e-10;

bool mw_next_sorted_triple(size_t n, size_t triple[3])
{
    size_t way = 3;
    while (way > 0 && triple[way - 1] + 1 == n)
        way--;
    if (way == 0)
        return false;
    for (const size_t next = ++triple[way - 1]; way < 3; way++)
        triple[way] = next;
    return true;
}

void mw_list_orders(const mw_cube *cube, const size_t triple[3], double *cells[MW_N_ORDERS])
{
    for (size_t first = 0; first < 3; first++) {
        const size_t i = triple[first], j = triple[(first + 1) % 3], k = triple[(first + 2) % 3];
        cells[2 * first] = mw_cube_at(cube, i, j, k);
        cells[2 * first + 1] = mw_cube_at(cube, i, k, j);
    }
}

mw_status mw_allocate_cube(mw_run *run, mw_cube *cube)
{
    const size_t n = cube->n = cube->objects.labels.count;
    if (n > MW_MOST_TRIADIC_OBJECTS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu objects, and the triples of %d at most can be scaled. Leave out "
                       "the rare ones",
                       cube->source, n, MW_MOST_TRIADIC_OBJECTS);
    MW_TRY(mw_check_object_count(run, cube->source, n));
    MW_TRY(mw_check_memory(run, sizeof(double) * (double)(n * n * n), "%s, with %zu objects,",
                           cube->source, n));
    MW_NEW(run, cube->values, n * n * n);
    return MW_OK;
}

/* Returns the number of objects that are held, which is all if the values are no counts. */
static size_t find_held(const mw_cube *cube, bool *is_held)
{
    size_t n_held = 0;
    for (size_t i = 0; i < cube->n; i++)
        for (size_t j = 0; j < cube->n; j++)
            for (size_t k = 0; k < cube->n; k++) {
                const double count = *mw_cube_at(cube, i, j, k);
                if (count < 0)
                    return cube->n;
                if (count != 0 && i != j && j != k && i != k)
                    is_held[i] = is_held[j] = is_held[k] = true;
            }
    for (size_t i = 0; i < cube->n; i++)
        n_held += is_held[i];
    return n_held;
}

mw_status mw_set_aside_strays(mw_run *run, mw_cube *cube)
{
    const mw_mode all = cube->objects;
    const size_t n = cube->n;
    bool is_held[MW_MOST_TRIADIC_OBJECTS] = {0};
    const size_t n_held = find_held(cube, is_held);
    if (n_held == n || n_held == 0)
        return MW_OK;
    for (size_t cell = 0, n_kept = 0; cell < n * n * n; cell++)
        if (is_held[cell / (n * n)] && is_held[cell / n % n] && is_held[cell % n])
            cube->values[n_kept++] = cube->values[cell];
    const char **names, *listed;
    MW_NEW(run, names, n);
    for (size_t place = 0, held = 0, stray = n_held; place < n; place++) {
        const size_t i = mw_object_in_place(cube, place);
        names[is_held[i] ? held++ : stray++] = all.labels.text[i];
    }
    cube->n = n_held;
    cube->objects.labels = (mw_labels){n_held, names};
    if (all.write_order)
        MW_TRY(mw_sort_mode(run, all.name, cube->objects.labels, &cube->objects));
    MW_TRY(mw_list_in_words(run, (mw_labels){n - n_held, names + n_held}, 10, &listed));
    return mw_warn(run, "Objects that never occur with two others were left off the map: %s.",
                   listed);
}

void mw_average_orders(const mw_cube *cube)
{
    size_t triple[3] = {0};
    do {
        double *cells[MW_N_ORDERS], sum = 0, count = 0;
        mw_list_orders(cube, triple, cells);
        for (size_t order = 0; order < MW_N_ORDERS; order++)
            if (!isnan(*cells[order])) {
                sum += *cells[order];
                count++;
            }
        for (size_t order = 0; order < MW_N_ORDERS && count > 0; order++)
            *cells[order] = sum / count;
    } while (mw_next_sorted_triple(cube->n, triple));
}

/* Of the rescaled table. Missing cells add nothing. */
static void sum_margins(const mw_cube *cube, const double *factors, double *margins)
{
    for (size_t i = 0; i < cube->n; i++) {
        double margin = 0;
        for (size_t j = 0; j < cube->n; j++) {
            const double *row = mw_cube_at(cube, i, j, 0);
            double sum = 0;
            for (size_t k = 0; k < cube->n; k++)
                sum += isnan(row[k]) ? 0 : factors[k] * row[k];
            margin += factors[j] * sum;
        }
        margins[i] = factors[i] * margin;
    }
}

/* Generalised iterative scaling: a cell has three factors, so each takes a third of the step. */
static mw_status find_factors(mw_run *run, const mw_cube *cube, double target, double *factors)
{
    double *margins, worst = INFINITY;
    MW_NEW(run, margins, cube->n);
    for (int round = 0; round < MOST_RESCALINGS && worst > MARGIN_TOLERANCE; round++) {
        MW_TRY(mw_poll(run));
        sum_margins(cube, factors, margins);
        worst = 0;
        for (size_t i = 0; i < cube->n; i++) {
            const double error = fabs(margins[i] / target - 1);
            worst = isnan(error) ? INFINITY : fmax(worst, error);
            factors[i] *= cbrt(target / margins[i]);
        }
    }
    if (worst > 0.01)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has so many zeros that no factors make its margins equal. Use "
                       "--asymmetry average",
                       cube->source);
    return MW_OK;
}

mw_status mw_equalise_margins(mw_run *run, const mw_cube *cube)
{
    const size_t n = cube->n;
    double *factors, *margins, target = 0;
    MW_NEW(run, factors, n);
    MW_NEW(run, margins, n);
    for (size_t i = 0; i < n; i++)
        factors[i] = 1;
    sum_margins(cube, factors, margins);
    for (size_t cell = 0; cell < n * n * n; cell++)
        if (cube->values[cell] < 0 || margins[cell / (n * n)] == 0)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" has %s, so it cannot be rescaled. Leave it out, or use "
                           "--asymmetry average",
                           cube->source, cube->objects.labels.text[cell / (n * n)],
                           cube->values[cell] < 0 ? "a negative count" : "only zeros");
    for (size_t i = 0; i < n; i++)
        target += margins[i] / (double)n;
    MW_TRY(find_factors(run, cube, target, factors));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            for (size_t k = 0; k < n; k++)
                *mw_cube_at(cube, i, j, k) *= factors[i] * factors[j] * factors[k];
    MW_TRY(mw_begin_mode_table(run, "rescaling", &cube->objects));
    MW_TRY(mw_add_column(run, "margin", margins, 1));
    return mw_add_column(run, "factor", factors, 1);
}
