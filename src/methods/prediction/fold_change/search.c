#include "methods/prediction/fold_change/search.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

mw_status mw_fc_begin_search(mw_run *run, mw_fc_search *search)
{
    const size_t n_threads = (size_t)run->n_threads, n_heaps = n_threads * search->n_trainings;
    const size_t n_entries = mw_times(n_heaps, search->n_leaders);
    mw_fc_heap *heaps;
    mw_fc_entry *entries;
    MW_TRY(mw_check_memory(run, (double)n_entries * sizeof *entries,
                           "keeping the best rules of %zu folds", search->n_trainings));
    MW_NEW(run, search->leaders, n_threads);
    MW_NEW(run, heaps, n_heaps);
    MW_NEW_UNSET(run, entries, n_entries);
    for (size_t h = 0; h < n_heaps; h++)
        heaps[h].entries = entries + h * search->n_leaders;
    for (size_t thread = 0; thread < n_threads; thread++)
        search->leaders[thread] = (mw_fc_leaders){search, heaps + thread * search->n_trainings};
    return MW_OK;
}

static int32_t least_merit_to_join(const mw_fc_leaders *leaders, const mw_fc_heap *heap)
{
    if (heap->count < leaders->search->n_leaders)
        return 0;
    return heap->entries[0].merit + (heap->entries[0].outer < leaders->outer);
}

static mw_fc_screen make_screen(const int32_t weights[2], const int32_t sizes[2], int32_t merit)
{
    return (mw_fc_screen){{weights[0], weights[1]},
                          .above = merit - weights[1] * sizes[1],
                          .below = weights[0] * sizes[0] - merit};
}

static void set_heap_screen(mw_fc_leaders *leaders, size_t training)
{
    const mw_fc_training *set = &leaders->search->trainings[training];
    mw_fc_heap *heap = &leaders->heaps[training];
    heap->screen = make_screen(set->weights, set->sizes, least_merit_to_join(leaders, heap));
}

/* A rule is right for no more training cases than cases. So with each class at its greatest weight
 * for a unit of needed merit, a rule that can join any heap reaches one unit on all the cases. */
void mw_fc_tighten_screen(mw_fc_leaders *leaders)
{
    const mw_fc_search *search = leaders->search;
    const int32_t sizes[2] = {(int32_t)search->sizes[0], (int32_t)search->sizes[1]};
    double greatest[2] = {0, 0};
    for (size_t t = 0; t < search->n_trainings; t++) {
        const int32_t needed = least_merit_to_join(leaders, &leaders->heaps[t]);
        if (needed == 0) {
            leaders->screen = (mw_fc_screen){0};
            return;
        }
        for (int k = 0; k < 2; k++)
            greatest[k] = MW_MAX(greatest[k], (double)search->trainings[t].weights[k] / needed);
    }
    const double unit = 0x1p30 / MW_MAX(1, greatest[0] * sizes[0] + greatest[1] * sizes[1]);
    const int32_t weights[2] = {(int32_t)ceil(unit * greatest[0]),
                                (int32_t)ceil(unit * greatest[1])};
    leaders->screen = make_screen(weights, sizes, (int32_t)unit - 1);
}

mw_fc_leaders *mw_fc_begin_block(const mw_run *run, const mw_fc_search *search, size_t outer)
{
    mw_fc_leaders *leaders = &search->leaders[run->worker];
    leaders->outer = (int32_t)outer;
    for (size_t t = 0; t < search->n_trainings; t++)
        set_heap_screen(leaders, t);
    mw_fc_tighten_screen(leaders);
    return leaders;
}

void mw_fc_judge(const mw_fc_search *search, size_t training, const int32_t n_failures[2],
                 mw_fc_entry *entry)
{
    const mw_fc_training *set = &search->trainings[training];
    const int32_t true_negatives[2] = {set->sizes[0] - n_failures[0], n_failures[0]};
    const int32_t true_positives[2] = {n_failures[1], set->sizes[1] - n_failures[1]};
    int32_t merits[2];
    for (int k = 0; k < 2; k++)
        merits[k] = search->must_exclude && true_negatives[k] == 0
                        ? -1
                        : set->weights[0] * true_negatives[k] + set->weights[1] * true_positives[k];
    entry->rule.class = merits[1] >= merits[0];
    entry->merit = merits[entry->rule.class];
}

static int best_first(const void *left, const void *right)
{
    const mw_fc_entry *a = left, *b = right;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    return a->outer != b->outer ? a->outer - b->outer : a->inner - b->inner;
}

static void push(mw_fc_heap *heap, const mw_fc_entry *entry)
{
    size_t at = heap->count++;
    for (; at > 0 && best_first(&heap->entries[(at - 1) / 2], entry) < 0; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = *entry;
}

static void replace_worst(mw_fc_heap *heap, const mw_fc_entry *entry)
{
    mw_fc_entry *entries = heap->entries;
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && best_first(&entries[child], &entries[child + 1]) < 0;
        if (best_first(&entries[child], entry) < 0)
            break;
        entries[at] = entries[child];
    }
    entries[at] = *entry;
}

void mw_fc_offer(mw_fc_leaders *leaders, size_t training, const mw_fc_entry *entry)
{
    mw_fc_heap *heap = &leaders->heaps[training];
    if (entry->merit < 0)
        return;
    if (heap->count < leaders->search->n_leaders)
        push(heap, entry);
    else if (best_first(entry, &heap->entries[0]) < 0)
        replace_worst(heap, entry);
    set_heap_screen(leaders, training);
}

static bool has_reverse(const mw_fc_ensemble *ensemble, const mw_fc_rule *rule)
{
    for (size_t r = 0; r < ensemble->size; r++)
        if (ensemble->rules[r].numerator == rule->denominator &&
            ensemble->rules[r].denominator == rule->numerator)
            return true;
    return false;
}

mw_status mw_fc_best_rules(mw_run *run, const mw_fc_search *search, size_t training, size_t most,
                           mw_fc_ensemble *ensemble)
{
    mw_fc_entry *entries;
    size_t count = 0;
    *ensemble = (mw_fc_ensemble){0};
    MW_NEW(run, ensemble->rules, most);
    MW_NEW_UNSET(run, entries, (size_t)run->n_threads * search->n_leaders);
    for (int thread = 0; thread < run->n_threads; thread++) {
        const mw_fc_heap *heap = &search->leaders[thread].heaps[training];
        memcpy(entries + count, heap->entries, heap->count * sizeof *entries);
        count += heap->count;
    }
    qsort(entries, count, sizeof *entries, best_first);
    for (size_t e = 0; e < count && ensemble->size < most; e++)
        if (!has_reverse(ensemble, &entries[e].rule))
            ensemble->rules[ensemble->size++] = entries[e].rule;
    mw_release(run, entries);
    return MW_OK;
}
