#include "methods/prediction/documents/bags.h"

#include "core/driver.h"
#include "core/parallel.h"

#include <string.h>

/* Batches are large, so that most of their terms repeat: merging vocabularies is serial. */
enum { ROWS_FOR_TWO_BATCHES = 1024, MOST_BATCHES = 16, LARGEST_BATCH = 4096 };

/* Counts the occurrences, in a hash table whose size follows the document's. */
static mw_status tally(mw_bag_filler *filler)
{
    mw_term_finder *finder = &filler->finder;
    size_t n_slots = 16, n_terms = 0;
    while (n_slots < 2 * finder->n_found)
        n_slots *= 2;
    if (n_slots > filler->n_slots) {
        MW_RESIZE(finder->run, filler->slots, n_slots);
        MW_RESIZE(finder->run, filler->counts, n_slots / 2);
        filler->n_slots = n_slots;
    }
    memset(filler->slots, 0xFF, n_slots * sizeof *filler->slots);
    for (int32_t *term = finder->found; term < finder->found + finder->n_found; term++) {
        size_t at = ((uint64_t)*term * 0x9E3779B97F4A7C15U) >> 32;
        int32_t *place;
        while (*(place = &filler->slots[at & (n_slots - 1)]) >= 0 &&
               filler->counts[*place].term != *term)
            at++;
        if (*place < 0)
            filler->counts[ *place = (int32_t)n_terms++] = (mw_term_count){*term};
        filler->counts[*place].count++;
        *term = *place;
    }
    filler->bag = (mw_bag){n_terms, filler->counts};
    return MW_OK;
}

mw_status mw_fill_bag(mw_bag_filler *filler, const char *text)
{
    mw_term_finder *finder = &filler->finder;
    finder->n_found = filler->n_sentences = 0;
    for (mw_sentence sentence; mw_next_sentence(&text, &sentence);) {
        MW_TRY(mw_poll(finder->run));
        MW_TRY(mw_find_terms(finder, sentence));
        if (filler->n_sentences == filler->sentence_room)
            MW_RESIZE(finder->run, filler->sentences,
                      filler->sentence_room = 2 * filler->sentence_room + 16);
        filler->sentences[filler->n_sentences++] = (mw_sentence_terms){sentence, finder->n_found};
    }
    return tally(filler);
}

typedef struct filling {
    const mw_features *features;
    size_t n_variants;
    mw_labels texts;
    const int32_t *rows;
    size_t n_rows, batch_size;
    mw_bags *bags;
} filling;

/* A batch's output has one for each variant. Its terms follow the counts, each ending with a NUL.
 */
typedef struct batch {
    size_t n_bytes, n_counts, n_terms;
    uint32_t bag_size[LARGEST_BATCH];
    mw_term_count counts[];
} batch;

typedef struct byte_list {
    mw_bytes bytes;
    size_t room;
} byte_list;

static mw_status append(mw_run *run, byte_list *list, const void *bytes, size_t size)
{
    char *data = list->bytes.data;
    if (list->bytes.size + size > list->room)
        MW_RESIZE(run, data, list->room = 2 * list->room + size);
    memcpy(data + list->bytes.size, bytes, size);
    list->bytes = (mw_bytes){data, list->bytes.size + size};
    return MW_OK;
}

static size_t size_of_batch(const filling *job, size_t number)
{
    return MW_MIN(job->batch_size, job->n_rows - number * job->batch_size);
}

static mw_status fill_variant(mw_run *run, const filling *job, size_t number,
                              const mw_features *features, mw_word_tape *tape, byte_list *out)
{
    const size_t start = out->bytes.size;
    mw_dictionary terms = {0};
    mw_bag_filler filler = {{run, features, &terms, &terms, tape}};
    batch head = {0};
    MW_TRY(append(run, out, &head, sizeof head));
    for (size_t i = 0; i < size_of_batch(job, number); i++) {
        MW_TRY(mw_fill_bag(&filler, job->texts.text[job->rows[number * job->batch_size + i]]));
        head.n_counts += head.bag_size[i] = (uint32_t)filler.bag.n_terms;
        MW_TRY(append(run, out, filler.counts, filler.bag.n_terms * sizeof *filler.counts));
    }
    for (; head.n_terms < terms.count; head.n_terms++)
        MW_TRY(append(run, out, terms.text[head.n_terms], strlen(terms.text[head.n_terms]) + 1));
    MW_TRY(append(run, out, (char[_Alignof(batch)]){0}, -out->bytes.size % _Alignof(batch)));
    head.n_bytes = out->bytes.size - start;
    memcpy((char *)out->bytes.data + start, &head, sizeof head);
    return MW_OK;
}

static mw_status fill_batch(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const filling *job = problem;
    mw_word_tape tape = {0};
    byte_list out = {0};
    for (size_t v = 0; v < job->n_variants; v++, tape.at = 0)
        MW_TRY(fill_variant(run, job, number, &job->features[v], job->n_variants > 1 ? &tape : NULL,
                            &out));
    *output = out.bytes;
    return MW_OK;
}

static mw_status merge_variant(mw_run *run, const filling *job, size_t number, const batch *own,
                               mw_bags *bags)
{
    const char *term = (const char *)(own->counts + own->n_counts);
    int32_t *code_of;
    mw_term_count *counts;
    MW_NEW_UNSET(run, code_of, own->n_terms);
    MW_NEW_UNSET(run, counts, own->n_counts);
    for (size_t t = 0; t < own->n_terms; t++) {
        const size_t length = strlen(term);
        MW_TRY(mw_dictionary_add(run, &bags->vocabulary, term, length, &code_of[t]));
        term += length + 1;
    }
    for (size_t i = 0; i < own->n_counts; i++)
        counts[i] = (mw_term_count){code_of[own->counts[i].term], own->counts[i].count};
    for (size_t i = 0; i < size_of_batch(job, number); counts += own->bag_size[i++])
        bags->of_row[job->rows[number * job->batch_size + i]] = (mw_bag){own->bag_size[i], counts};
    mw_release(run, code_of);
    return MW_OK;
}

static mw_status merge_batch(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)enough;
    const filling *job = state;
    const char *next = output.data;
    for (size_t v = 0; v < job->n_variants; v++, next += ((const batch *)next)->n_bytes)
        MW_TRY(merge_variant(run, job, number, (const batch *)next, &job->bags[v]));
    return MW_OK;
}

mw_status mw_fill_bags(mw_run *run, const mw_features *features, size_t n_variants, mw_labels texts,
                       const int32_t *rows, size_t n_rows, mw_bags *bags)
{
    for (size_t v = 0; v < n_variants; v++) {
        bags[v] = (mw_bags){0};
        MW_NEW(run, bags[v].of_row, texts.count);
    }
    const size_t n_batches = MW_MIN(2 * (n_rows / ROWS_FOR_TWO_BATCHES + 1), MOST_BATCHES);
    filling job = {features, n_variants, texts,
                   rows,     n_rows,     MW_MIN(n_rows / n_batches + 1, LARGEST_BATCH),
                   bags};
    const mw_tasks tasks = {.name = "terms",
                            .count = mw_count_blocks(n_rows, job.batch_size),
                            .work = fill_batch,
                            .problem = &job,
                            .needs_all = true};
    return mw_run_tasks(run, &tasks, merge_batch, &job);
}
