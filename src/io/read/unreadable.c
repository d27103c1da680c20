/* Files that people may well bring, but that are better saved in another form. */
#include "io/read/reader.h"

static const struct {
    const char *start, *kind;
} KNOWN[] = {
    {"\xD0\xCF\x11\xE0", "an old .xls workbook, or one with a password. Save it as plain .xlsx"},
    {"PAR1\x15",
     "a Parquet file. Save it as CSV, or hand the data frame to the Python or R package"},
    {"RDX3\n", "an R workspace. Save the table with write.csv, or use the R package"},
    {"\x89HDF", "an HDF5 file. Save the array as .npy or .mat"},
    {"%PDF-", "a PDF document. Give the table as CSV or .xlsx"},
    {"BZh91AY", "packed with bzip2. Unpack it, or pack it with gzip"},
    {"\xFD"
     "7zXZ",
     "packed with xz. Unpack it, or pack it with gzip"},
    {"\x28\xB5\x2F\xFD", "packed with zstd. Unpack it, or pack it with gzip"},
};

static const char *find_kind(const mw_reader *reader)
{
    for (size_t i = 0; i < MW_COUNT(KNOWN); i++)
        if (mw_head_starts_with(reader, KNOWN[i].start))
            return KNOWN[i].kind;
    return NULL;
}

static bool is_known(const mw_reader *reader)
{
    return find_kind(reader) != NULL;
}

static mw_status refuse(mw_reader *reader, mw_data *data)
{
    (void)data;
    return mw_fail_in_file(reader, "this is %s", find_kind(reader));
}

const mw_file_format mw_unreadable_format = {"unreadable", is_known, refuse};
