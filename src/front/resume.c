/* Tying a checkpoint to the one analysis that may resume from it. */
#include "core/options.h"
#include "front/analysis.h"
#include "front/carry.h"
#include "numeric/identity.h"

#include <string.h>

/* Neither the number of threads nor the time allowed changes what a task gives. */
static mw_status hash_options(mw_run *run, const analysis *job, uint64_t *hash)
{
    mix_text_into_hash(hash, job->method->name);
    for (const mw_option *row = job->rows; row->name; row++) {
        if (strcmp(row->name, "threads") == 0 || strcmp(row->name, "time-limit") == 0 ||
            row->kind == MW_OPTION_DATA)
            continue;
        mw_value value;
        MW_TRY(mw_describe_option(run, row, job->options, &value));
        mix_into_hash(hash, &value.kind, sizeof value.kind);
        mix_into_hash(hash, &value.number, sizeof value.number);
        mix_text_into_hash(hash, value.text);
    }
    return MW_OK;
}

mw_status take_up_checkpoint(mw_run *run, analysis *job)
{
    if (!job->resuming.checkpoint)
        return MW_OK;
    checkpoint_key key = {.arithmetic = mw_arithmetic_identity(run)};
    MW_TRY(hash_options(run, job, &key.options));
    const carrier hasher = {mix_into_hash, &key.data};
    MW_TRY(carry_data(run, &hasher, (mw_data *)job->data));
    for (const mw_option *row = job->rows; row->name; row++)
        if (mw_option_data(row, job->options))
            MW_TRY(carry_data(run, &hasher, (mw_data *)mw_option_data(row, job->options)));
    return open_checkpoint(job->resuming.checkpoint, &key, &job->checkpoint, run->error);
}
