/* The table of file formats. */
#include "io/read/draft.h"
#include "io/read/source.h"

extern const mw_file_format mw_pages_format;
extern const mw_file_format mw_folder_format;
extern const mw_file_format mw_npy_format;
extern const mw_file_format mw_xlsx_format;
extern const mw_file_format mw_statistical_format;
extern const mw_file_format mw_matlab_format;
extern const mw_file_format mw_unreadable_format;
extern const mw_file_format mw_graphml_format;
extern const mw_file_format mw_gml_format;
extern const mw_file_format mw_matrix_market_format;
extern const mw_file_format mw_pajek_format;
extern const mw_file_format mw_metis_format;
extern const mw_file_format mw_libfm_format;
extern const mw_file_format mw_geography_format;

/* The first that recognises a file reads it. */
static const mw_file_format *const FORMATS[] = {
    &mw_pages_format,   &mw_folder_format,      &mw_npy_format, /* those with a signature come
                                                                   before text */
    &mw_xlsx_format,    &mw_statistical_format, &mw_matlab_format,        &mw_unreadable_format,
    &mw_graphml_format, &mw_gml_format,         &mw_matrix_market_format, &mw_pajek_format,
    &mw_metis_format,   &mw_geography_format,   &mw_libfm_format,
};

static mw_status read_open_file(mw_reader *reader, mw_data *data)
{
    for (size_t i = 0; i < MW_COUNT(FORMATS); i++) {
        if (FORMATS[i]->recognises(reader)) {
            mw_reader_note(reader, "format", FORMATS[i]->name);
            return FORMATS[i]->read(reader, data);
        }
    }
    mw_reader_note(reader, "format", "delimited text");
    return mw_read_delimited(reader, data);
}

static mw_status read_as_typed(mw_reader *reader)
{
    mw_reader again = *reader;
    mw_data *typed;
    MW_NEW(reader->run, typed, 1);
    again.verbatim = true;
    again.warnings = NULL;
    again.n_warnings = 0;
    MW_TRY(mw_source_rewind(&again));
    MW_TRY(read_open_file(&again, typed));
    reader->typed = &typed->table;
    return MW_OK;
}

mw_status mw_read_file(mw_reader *reader, mw_data *data)
{
    *data = (mw_data){.source = reader->name};
    mw_status status = mw_source_open(reader);
    if (status == MW_OK)
        status = read_open_file(reader, data);
    if (status == MW_OK && data->kind == MW_ARRAY)
        status = mw_settle_array_codes(reader, &data->array);
    /* Only stacks have neither lines nor a codebook. */
    if (status == MW_OK && reader->keeps_typed && data->kind == MW_TABLE &&
        (data->table.lines || reader->codebook))
        status = read_as_typed(reader);
    mw_source_close(reader);
    return status;
}
