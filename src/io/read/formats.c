/* The table of file formats. */
#include "io/read/source.h"

extern const mw_file_format mw_npy_format;
extern const mw_file_format mw_graphml_format, mw_gml_format, mw_matrix_market_format,
    mw_pajek_format, mw_metis_format;

/* The first that recognises a file reads it. */
static const mw_file_format *const FORMATS[] = {
    &mw_npy_format,           &mw_graphml_format, &mw_gml_format,
    &mw_matrix_market_format, &mw_pajek_format,   &mw_metis_format,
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

mw_status mw_read_file(mw_reader *reader, mw_data *data)
{
    *data = (mw_data){.source = reader->name};
    mw_status status = mw_source_open(reader);
    if (status == MW_OK)
        status = read_open_file(reader, data);
    mw_source_close(reader);
    return status;
}
