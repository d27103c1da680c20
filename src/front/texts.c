#include "front/texts.h"

#include "core/dictionary.h"

#include <string.h>

enum { N_REMEMBERED = 509, FEW_LEVELS = 2048, CELLS_AHEAD = 16 };

typedef struct numbering {
    mw_labels cells;
    int32_t *codes;
    size_t n_levels;
} numbering;

static mw_status number_cells(mw_run *run, void *argument)
{
    numbering *job = argument;
    /* Python and R mostly hold equal texts at one address, so that few need reading. */
    struct remembered {
        const char *text;
        int32_t code;
    } recent[N_REMEMBERED] = {{NULL, MW_MISSING_CODE}};
    mw_dictionary dictionary = {0};
    mw_text_queue queue = {0};
    for (size_t i = 0; i < job->cells.count; i++) {
        if (i + CELLS_AHEAD < job->cells.count)
            __builtin_prefetch(job->cells.text[i + CELLS_AHEAD]);
        const char *text = job->cells.text[i];
        struct remembered *known = &recent[(uintptr_t)text % N_REMEMBERED];
        if (known->text == text) {
            job->codes[i] = known->code;
        } else if (!text || !*text) {
            job->codes[i] = MW_MISSING_CODE;
        } else if (dictionary.count > FEW_LEVELS) {
            MW_TRY(mw_queue_text(run, &queue, &dictionary, text, strlen(text), &job->codes[i]));
        } else {
            MW_TRY(mw_dictionary_add(run, &dictionary, text, strlen(text), &job->codes[i]));
            *known = (struct remembered){text, job->codes[i]};
        }
    }
    MW_TRY(mw_flush_texts(run, &queue));
    job->n_levels = dictionary.count;
    return MW_OK;
}

bool number_texts(mw_labels cells, int32_t *codes, size_t *n_levels)
{
    numbering job = {.cells = cells};
    job.codes = codes;
    mw_error error;
    const mw_status status = mw_with_run(MW_ONE_THREAD, NULL, &error, number_cells, &job);
    *n_levels = job.n_levels;
    return status == MW_OK;
}
