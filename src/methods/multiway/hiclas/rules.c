#include "methods/multiway/hiclas/rules.h"

static void note_bundles(const hc_shape *shape, size_t term, hc_pattern *used)
{
    for (int n = 0; n < shape->n_modes; n++)
        used[n] |= mw_bit(shape->terms[term].bundle[n]);
}

/* The cells of the smallest outer product that holds a slice along `mode`. */
static size_t product_size(const hc_shape *shape, int mode, const hc_pattern *used)
{
    size_t size = 1;
    for (int n = 0; n < shape->n_modes; n++)
        if (n != mode)
            size *= (size_t)mw_count_bits(used[n]);
    return size;
}

static bool is_outer_product(const hc_shape *shape, hc_pattern slice)
{
    hc_pattern used[MW_MAX_MODES] = {0};
    for (hc_pattern rest = slice; rest; rest &= rest - 1)
        note_bundles(shape, (size_t)mw_lowest_bit(rest), used);
    return product_size(shape, shape->slices, used) == (size_t)mw_count_bits(slice);
}

/* Whether an element that lacks a bundle of the scale lacks the later ones too. */
static bool is_cumulative(hc_pattern pattern, hc_pattern scale)
{
    const hc_pattern lacked = scale & ~pattern;
    return !lacked || (pattern & scale) >> mw_lowest_bit(lacked) == 0;
}

static bool has_structure(const hc_shape *shape, const hc_rules *rules, hc_pattern pattern)
{
    pattern ^= rules->flip;
    return is_cumulative(pattern, rules->guttman) &&
           (!rules->partition || mw_count_bits(pattern & rules->partition) == 1) &&
           (!rules->decomposable || shape->slices == HC_NO_MODE ||
            is_outer_product(shape, pattern));
}

mw_status mw_hc_list_candidates(mw_run *run, const hc_shape *shape, int mode, hc_rules *rules)
{
    const int rank = shape->rank[mode];
    if (rank > HC_MAX_EXACT_RANK && !hc_shapes_rows(rules))
        return MW_OK;
    if (rank > HC_MAX_STRUCTURED_RANK)
        return mw_fail(run, MW_BAD_USAGE,
                       "--constrain: guttman, partition and decomposable take %d bundles at most, "
                       "not %d. Lower --rank.",
                       HC_MAX_STRUCTURED_RANK, rank);
    MW_NEW_UNSET(run, rules->candidates, mw_bit((size_t)rank));
    rules->n_candidates = 0;
    for (hc_pattern pattern = 0; pattern < mw_bit((size_t)rank); pattern++)
        if (has_structure(shape, rules, pattern))
            rules->candidates[rules->n_candidates++] = pattern;
    return MW_OK;
}

bool mw_hc_allows(const hc_shape *shape, const hc_rules *rules, size_t element, hc_pattern pattern)
{
    if (rules->must && !(hc_is_subset(rules->must[element], pattern) &&
                         hc_is_subset(pattern, rules->may[element])))
        return false;
    return has_structure(shape, rules, pattern);
}

static size_t count_bundle_violations(const hc_rules *rules, const hc_pattern *patterns,
                                      size_t n_elements, hc_pattern bundle)
{
    size_t n_ones = 0, n_runs = 0;
    bool previous = false;
    for (size_t i = 0; i < n_elements; i++) {
        const bool present = (patterns[hc_in_order(rules, i)] ^ rules->flip) & bundle;
        n_ones += present;
        n_runs += present && !previous;
        previous = present;
        if (n_ones >= rules->least_ones && !(rules->consecutive & bundle))
            break;
    }
    return (rules->consecutive & bundle && n_runs > 1 ? n_runs - 1 : 0) +
           (rules->counted & bundle && n_ones < rules->least_ones ? rules->least_ones - n_ones : 0);
}

static size_t count_column_violations(const hc_rules *rules, const hc_pattern *patterns,
                                      size_t n_elements, hc_pattern bundles)
{
    size_t count = 0;
    for (bundles &= rules->consecutive | rules->counted; bundles; bundles &= bundles - 1)
        count += count_bundle_violations(rules, patterns, n_elements, bundles & -bundles);
    return count;
}

size_t mw_hc_count_violations(const hc_shape *shape, const hc_rules *rules,
                              const hc_pattern *patterns, size_t n_elements)
{
    if (!hc_is_constrained(rules))
        return 0;
    size_t count = count_column_violations(rules, patterns, n_elements, UINT64_MAX);
    for (size_t i = 0; i < n_elements; i++)
        count += !mw_hc_allows(shape, rules, i, patterns[i]);
    return count;
}

bool mw_hc_try_pattern(const hc_shape *shape, const hc_rules *rules, hc_pattern *patterns,
                       size_t n_elements, size_t element, hc_pattern pattern)
{
    if (!mw_hc_allows(shape, rules, element, pattern))
        return false;
    const hc_pattern old = patterns[element], changed = old ^ pattern;
    const size_t before = count_column_violations(rules, patterns, n_elements, changed);
    patterns[element] = pattern;
    if (count_column_violations(rules, patterns, n_elements, changed) <= before)
        return true;
    patterns[element] = old;
    return false;
}

size_t mw_hc_find_slice_bundles(const hc_shape *shape, const double *core, int slice,
                                hc_pattern *used)
{
    const size_t size = shape->n_terms / (size_t)shape->rank[shape->n_modes - 1];
    size_t n_cells = 0;
    for (size_t t = (size_t)slice * size; t < (size_t)(slice + 1) * size; t++) {
        if (core[t] > 0.0) {
            note_bundles(shape, t, used);
            n_cells++;
        }
    }
    return n_cells;
}

static size_t count_gaps_in_slices(const hc_shape *shape, const double *core)
{
    const int last = shape->n_modes - 1;
    size_t count = 0;
    for (int slice = 0; slice < shape->rank[last]; slice++) {
        hc_pattern used[MW_MAX_MODES] = {0};
        const size_t n_cells = mw_hc_find_slice_bundles(shape, core, slice, used);
        count += product_size(shape, last, used) - n_cells;
    }
    return count;
}

static size_t count_excess_values(const double *core, size_t n_terms, size_t most)
{
    size_t n_values = 0;
    for (size_t t = 0; t < n_terms; t++) {
        size_t first = 0;
        while (core[first] != core[t])
            first++;
        n_values += core[t] > 0.0 && first == t;
    }
    return n_values > most ? n_values - most : 0;
}

size_t mw_hc_count_core_violations(const hc_shape *shape, const hc_core_rules *rules,
                                   const double *core)
{
    size_t count = 0;
    if (rules->most_values)
        count += count_excess_values(core, shape->n_terms, (size_t)rules->most_values);
    if (rules->matrix.decomposable)
        count += count_gaps_in_slices(shape, core);
    if (hc_is_constrained(&rules->matrix)) {
        const size_t n_elements = shape->n_terms / (size_t)shape->rank[shape->n_modes - 1];
        hc_pattern patterns[HC_MAX_TERMS] = {0};
        for (size_t t = 0; t < shape->n_terms; t++)
            if (core[t] > 0.0)
                patterns[t % n_elements] |= mw_bit(t / n_elements);
        count += mw_hc_count_violations(shape, &rules->matrix, patterns, n_elements);
    }
    return count;
}
