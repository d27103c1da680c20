#include "methods/multiway/hiclas/blocks.h"

#include <string.h>

mw_status mw_hc_group_patterns(mw_run *run, const hc_pattern *patterns, size_t n_elements,
                               hc_grouping *groups)
{
    const int shift = __builtin_clzll(2 * n_elements);
    const size_t last_slot = UINT64_MAX >> shift;
    int32_t *slots; /* a group's number plus 1 */
    *groups = (hc_grouping){0};
    MW_NEW_UNSET(run, groups->pattern, n_elements);
    MW_NEW_UNSET(run, groups->of_element, n_elements);
    MW_NEW(run, slots, last_slot + 1);
    for (size_t i = 0; i < n_elements; i++) {
        size_t slot = patterns[i] * 0x9E3779B97F4A7C15U >> shift;
        while (slots[slot] && groups->pattern[slots[slot] - 1] != patterns[i])
            slot = (slot + 1) & last_slot;
        if (!slots[slot]) {
            groups->pattern[groups->count++] = patterns[i];
            slots[slot] = (int32_t)groups->count;
        }
        groups->of_element[i] = slots[slot] - 1;
    }
    mw_release(run, slots);
    return MW_OK;
}

/* Splits each of the blocks so far by the classes of one more mode, which vary slowest. */
static void split_blocks(const hc_shape *shape, int mode, const hc_grouping *classes,
                         hc_blocks *blocks)
{
    const size_t n_words = blocks->n_words;
    for (size_t k = classes->count; k-- > 0;) {
        uint64_t open[HC_MAX_TERMS / 64] = {0};
        for (size_t t = 0; t < shape->n_terms; t++)
            open[t / 64] |= (classes->pattern[k] >> shape->terms[t].bundle[mode] & 1U) << t % 64;
        uint64_t *target = blocks->terms + k * blocks->count * n_words;
        for (size_t b = 0; b < blocks->count; b++)
            for (size_t w = 0; w < n_words; w++)
                target[b * n_words + w] = blocks->terms[b * n_words + w] & open[w];
    }
    blocks->count *= classes->count;
}

/* A cell of the first unfolding lies in block of_row[row] + n_row_classes * of_cell[cell]. */
typedef struct block_index {
    const int32_t *of_row;
    size_t n_row_classes, *of_cell;
} block_index;

static mw_status find_blocks(hc_work *work, hc_blocks *blocks, block_index *index)
{
    const hc_shape *shape = work->shape;
    const hc_unfolding *data = &work->problem->data[0];
    hc_grouping classes[MW_MAX_MODES] = {{0}};
    size_t n_blocks = 1;
    for (int n = 0; n < shape->n_modes; n++) {
        MW_TRY(mw_hc_group_patterns(work->run, work->model.patterns[n], shape->extent[n],
                                    &classes[n]));
        n_blocks *= classes[n].count;
    }
    *blocks = (hc_blocks){.count = 1, .n_words = mw_words_for_bits(shape->n_terms)};
    MW_NEW(work->run, blocks->block, n_blocks);
    MW_NEW_UNSET(work->run, blocks->terms, mw_times(n_blocks, blocks->n_words));
    MW_NEW(work->run, index->of_cell, data->n_cells);
    memset(blocks->terms, 0xFF, blocks->n_words * sizeof *blocks->terms);
    split_blocks(shape, 0, &classes[0], blocks);
    index->of_row = classes[0].of_element;
    index->n_row_classes = classes[0].count;
    for (int k = 0; k < data->n_others; k++) {
        const int mode = data->other[k];
        const size_t stride = data->stride[mode], n_so_far = blocks->count / classes[0].count;
        for (size_t i = shape->extent[mode]; i-- > 0;)
            for (size_t c = 0; c < stride; c++)
                index->of_cell[i * stride + c] =
                    index->of_cell[c] + (size_t)classes[mode].of_element[i] * n_so_far;
        split_blocks(shape, mode, &classes[mode], blocks);
    }
    return MW_OK;
}

static hc_block *block_at(const hc_blocks *blocks, const block_index *index, size_t row,
                          size_t group)
{
    return &blocks->block[(size_t)index->of_row[row] + index->n_row_classes * group];
}

/* Counts the cells one by one only where they are missing or 1. */
static mw_status summarise_bits(hc_work *work, const block_index *index, hc_blocks *blocks)
{
    const hc_unfolding *data = &work->problem->data[0];
    size_t *n_rows, *n_cells;
    MW_NEW(work->run, n_rows, index->n_row_classes);
    MW_NEW(work->run, n_cells, blocks->count / index->n_row_classes);
    for (size_t row = 0; row < data->n_rows; row++)
        n_rows[index->of_row[row]]++;
    for (size_t c = 0; c < data->n_cells; c++)
        n_cells[index->of_cell[c]]++;
    for (size_t b = 0; b < blocks->count; b++)
        blocks->block[b].count =
            n_rows[b % index->n_row_classes] * n_cells[b / index->n_row_classes];
    for (size_t row = 0; row < data->n_rows; row++) {
        for (size_t w = 0; w < data->width; w++) {
            const uint64_t *word = hc_word_at(data, row, w);
            const uint64_t present = mw_low_bits((int)MW_MIN(64, data->n_cells - 64 * w));
            const size_t *groups = index->of_cell + 64 * w;
            for (uint64_t rest = word[0]; rest; rest &= rest - 1)
                block_at(blocks, index, row, groups[mw_lowest_bit(rest)])->sum++;
            for (uint64_t rest = present & ~(word[0] | word[HC_TILE]); rest; rest &= rest - 1)
                block_at(blocks, index, row, groups[mw_lowest_bit(rest)])->count--;
        }
    }
    return MW_OK;
}

static mw_status summarise_values(hc_work *work, const block_index *index, hc_blocks *blocks)
{
    const hc_unfolding *data = &work->problem->data[0];
    const size_t n_groups = blocks->count / index->n_row_classes;
    hc_tile_sums *sums;
    MW_NEW_UNSET(work->run, sums, n_groups);
    for (size_t first = 0; first < data->n_rows; first += HC_TILE) {
        memset(sums, 0, n_groups * sizeof *sums);
        MW_DISPATCH(work->run, mw_hc_sum_tile)(data, first, index->of_cell, sums);
        for (size_t row = first; row < MW_MIN(first + HC_TILE, data->n_rows); row++) {
            for (size_t group = 0; group < n_groups; group++) {
                hc_block *block = block_at(blocks, index, row, group);
                block->sum += sums[group].sums[row - first];
                block->count += sums[group].counts[row - first];
            }
        }
    }
    return MW_OK;
}

/* Dealing out the sorted observations leaves each block's values sorted. */
static mw_status deal_out_values(hc_work *work, const block_index *index, hc_blocks *blocks)
{
    const hc_problem *problem = work->problem;
    double *next;
    MW_NEW_UNSET(work->run, next, 2 * problem->n_sorted + blocks->count);
    for (size_t b = 0; b < blocks->count; b++) {
        hc_block *block = &blocks->block[b];
        block->sorted = next;
        block->running_sum = next + block->count;
        block->running_sum[0] = 0.0;
        next += 2 * block->count + 1;
        block->count = 0;
    }
    for (size_t k = 0; k < problem->n_sorted; k++) {
        const hc_observation x = problem->sorted[k];
        hc_block *block = block_at(blocks, index, x.row, index->of_cell[x.cell]);
        block->sorted[block->count] = x.value;
        block->running_sum[block->count + 1] = block->running_sum[block->count] + x.value;
        block->count++;
    }
    work->effort += 3.0 * (double)problem->n_sorted;
    return MW_OK;
}

static void count_ratings(const hc_unfolding *data, const block_index *index, size_t n_ratings,
                          uint32_t *counts)
{
    for (size_t first = 0; first < data->n_rows; first += HC_TILE) {
        const size_t n_rows = MW_MIN(HC_TILE, data->n_rows - first);
        for (size_t cell = 0; cell < data->n_cells; cell++) {
            const double *ratings = hc_value_at(data, first, cell);
            uint32_t *of_group = counts + index->of_cell[cell] * index->n_row_classes * n_ratings;
            for (size_t i = 0; i < n_rows; i++)
                if (!isnan(ratings[i]))
                    of_group[(size_t)index->of_row[first + i] * n_ratings +
                             (size_t)(int)ratings[i]]++;
        }
    }
}

/* A step up the scale adds 1 to the loss of each rating passed, and takes 1 from the others. */
static mw_status tally_ratings(hc_work *work, const block_index *index, hc_blocks *blocks)
{
    const size_t top = (size_t)hc_top_rating(work->problem), n_ratings = top + 1;
    uint32_t *counts;
    double *losses;
    MW_NEW(work->run, counts, mw_times(blocks->count, n_ratings));
    MW_NEW_UNSET(work->run, losses, blocks->count * n_ratings);
    count_ratings(&work->problem->data[0], index, n_ratings, counts);
    for (size_t b = 0; b < blocks->count; b++, counts += n_ratings, losses += n_ratings) {
        size_t count = 0, passed = 0;
        for (size_t rating = 0; rating <= top; rating++)
            count += counts[rating];
        losses[0] = 0.0;
        for (size_t rating = 0; rating < top; rating++) {
            passed += counts[rating];
            losses[rating + 1] = losses[rating] + 2.0 * (double)passed - (double)count;
        }
        blocks->block[b] = (hc_block){.count = count, .losses = losses, .top = top};
        work->effort += 3.0 * (double)count;
    }
    return MW_OK;
}

mw_status mw_hc_make_blocks(hc_work *work, hc_blocks *blocks)
{
    const hc_unfolding *data = &work->problem->data[0];
    block_index index;
    MW_TRY(find_blocks(work, blocks, &index));
    work->effort += 1000.0 + 0.5 * (double)(data->n_rows * data->n_cells);
    if (hc_has_short_scale(work->problem))
        return tally_ratings(work, &index, blocks);
    MW_TRY((data->bits ? summarise_bits : summarise_values)(work, &index, blocks));
    return work->problem->sorted ? deal_out_values(work, &index, blocks) : MW_OK;
}

size_t mw_hc_count_up_to(const hc_block *block, double value)
{
    size_t low = 0, high = block->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (block->sorted[middle] <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
