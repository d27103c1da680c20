/* A copy of the input as CSV in the form of a result's tables. */
#include "io/append/additions.h"

#include <math.h>
#include <string.h>

/* Cells stay as typed, but for numbers such as 1.234,5, which get the copy's decimal point. */
static mw_status respell_numbers(mw_run *run, const mw_column *understood, size_t n_rows,
                                 mw_column *copied)
{
    const char **texts;
    bool *is_settled;
    MW_NEW_UNSET(run, texts, copied->levels.count);
    MW_NEW(run, is_settled, copied->levels.count);
    memcpy(texts, copied->levels.text, copied->levels.count * sizeof *texts);
    for (size_t row = 0; row < n_rows; row++) {
        const int32_t code = copied->codes[row];
        const double number = mw_number_at(understood, row);
        if (code == MW_MISSING_CODE || is_settled[code] || isnan(number))
            continue;
        is_settled[code] = true;
        double typed = NAN;
        char text[MW_NUMBER_TEXT_SIZE];
        if (mw_scan_number(texts[code], strlen(texts[code]), '.', &typed) && typed == number)
            continue;
        mw_format_number(number, text);
        MW_TRY(mw_format(run, &texts[code], "%s", text));
    }
    mw_release(run, is_settled);
    copied->levels.text = texts;
    return MW_OK;
}

mw_status mw_write_csv_copy(mw_writer *writer, const char *name, const mw_copy *copy)
{
    const size_t n_own = copy->typed->n_columns, n_rows = copy->typed->n_rows;
    mw_column *columns;
    MW_NEW(writer->run, columns, n_own + copy->additions.n_columns);
    for (size_t c = 0; c < n_own; c++) {
        const mw_column *typed = &copy->typed->columns[c],
                        *understood = &copy->understood->columns[c];
        /* A statistical file's categories and dates are written out. */
        columns[c] = typed->numbers && !understood->numbers ? *understood : *typed;
        if (typed->codes && understood->numbers && !understood->doubt)
            MW_TRY(respell_numbers(writer->run, understood, n_rows, &columns[c]));
    }
    memcpy(columns + n_own, copy->additions.columns, copy->additions.n_columns * sizeof *columns);
    return mw_write_csv(writer, name,
                        &(mw_table){n_rows, n_own + copy->additions.n_columns, .columns = columns});
}
