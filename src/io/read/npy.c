/* NumPy's .npy format. */
#include "io/read/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct npy_header {
    char type;           /* 'f' float, 'i' signed, 'u' unsigned or 'b' boolean */
    size_t element_size; /* in bytes */
    bool is_big_endian, is_column_major;
    int n_modes; /* 0 for a single value */
    size_t extent[MW_MAX_MODES];
    size_t n_cells; /* whose size as doubles does not overflow */
    size_t size;    /* of the header: the values start here */
} npy_header;

static const char MAGIC[] = "\x93NUMPY";
static const char DAMAGED[] = "its .npy header is damaged";

/* What follows 'key': in the header's dictionary, or "". */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *at = strstr(dictionary, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : "";
}

static const char *parse_type(const char *text, npy_header *header)
{
    static const char *const known[] = {"f2", "f4", "f8", "i1", "i2", "i4",
                                        "i8", "u1", "u2", "u4", "u8", "b1"};
    if (strlen(text) < 5)
        return DAMAGED;
    for (size_t i = 0; i < MW_COUNT(known); i++) {
        if (strchr("<>|=", text[1]) && memcmp(text + 2, known[i], 2) == 0 && text[4] == text[0]) {
            header->is_big_endian = text[1] == '>';
            header->type = text[2];
            header->element_size = (size_t)(text[3] - '0');
            return NULL;
        }
    }
    return "its cells are not real numbers, integers or booleans, but text, objects, records, "
           "dates "
           "or complex or long numbers";
}

static const char *parse_shape(const char *at, npy_header *header)
{
    if (*at++ != '(')
        return DAMAGED;
    header->n_cells = 1;
    size_t span = sizeof(double); /* as if no mode were empty */
    for (at += strspn(at, " "); *at != ')'; at += strspn(at, "L, ")) {
        if (*at < '0' || *at > '9')
            return DAMAGED;
        if (header->n_modes == MW_MAX_MODES)
            return "it has more modes than the limit of 8";
        char *end = NULL;
        const size_t extent = strtoull(at, &end, 10);
        at = end;
        header->extent[header->n_modes++] = extent;
        header->n_cells *= extent;
        span = mw_times(span, MW_MAX(extent, 1));
    }
    return span > PTRDIFF_MAX ? "its shape has more cells than any memory holds" : NULL;
}

/* Gives NULL, or what is wrong. */
static const char *parse_header(const void *bytes, size_t size, npy_header *header)
{
    const unsigned char *start = bytes;
    *header = (npy_header){0};
    if (size < 12 || memcmp(start, MAGIC, strlen(MAGIC)) != 0 || start[6] < 1 || start[6] > 3)
        return "it is not a .npy file of version 1 to 3";
    const size_t prefix = start[6] == 1 ? 10 : 12;
    size_t length = 0;
    for (size_t i = prefix; i-- > 8;)
        length = length << 8U | start[i];
    header->size = prefix + length;
    if (header->size > MW_MIN(size, (size_t)MW_HEAD_SIZE))
        return DAMAGED;
    char dictionary[MW_HEAD_SIZE];
    memcpy(dictionary, start + prefix, length);
    dictionary[length] = '\0';

    const char order = *value_of(dictionary, "fortran_order");
    if (order != 'T' && order != 'F')
        return DAMAGED;
    header->is_column_major = order == 'T';
    const char *fault = parse_type(value_of(dictionary, "descr"), header);
    return fault ? fault : parse_shape(value_of(dictionary, "shape"), header);
}

static double from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10U & 31U);
    const double fraction = (double)(bits & 1023U);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction > 0 ? NAN : INFINITY;
    return bits >> 15U ? -size : size;
}

static double from_bytes(const unsigned char *bytes, const npy_header *header)
{
    const size_t size = header->element_size;
    union {
        uint64_t bits;
        double number;
    } wide = {0};
    for (size_t i = 0; i < size; i++)
        wide.bits = wide.bits << 8U | bytes[header->is_big_endian ? i : size - 1 - i];
    if (header->type == 'i') {
        const uint64_t sign = 1ULL << (8 * size - 1);
        return (double)(int64_t)((wide.bits ^ sign) - sign);
    }
    if (header->type != 'f')
        return (double)wide.bits;
    const union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)wide.bits};
    return size == 8 ? wide.number : size == 4 ? narrow.number : from_half(wide.bits);
}

/* In place, from the end, since no type is wider than a double. */
static void widen(double *values, const npy_header *header)
{
    const bool is_native = header->is_big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    if (is_native && header->type == 'f' && header->element_size == sizeof(double))
        return;
    for (size_t i = header->n_cells; i-- > 0;)
        values[i] = from_bytes((unsigned char *)values + i * header->element_size, header);
}

static mw_status read_values(mw_reader *reader, const npy_header *header, double **values)
{
    const size_t size = header->n_cells * header->element_size;
    size_t n_read = 0;
    if (size <= mw_source_most_bytes(reader)) {
        char skipped[MW_HEAD_SIZE];
        MW_TRY(mw_source_read(reader, skipped, header->size, &n_read));
        MW_NEW_UNSET(reader->run, *values, header->n_cells);
        MW_TRY(mw_source_read(reader, *values, size, &n_read));
    }
    if (n_read < size)
        return mw_fail_in_file(reader,
                               "it is truncated: its shape needs %zu bytes of values. Copy or save "
                               "it again",
                               size);
    widen(*values, header);
    return MW_OK;
}

static mw_status read_npy(mw_reader *reader, mw_data *data)
{
    npy_header header;
    const char *fault = parse_header(reader->head, reader->head_size, &header);
    if (!fault && (header.n_modes == 0 || header.n_cells == 0))
        fault = header.n_cells ? "it holds a single number" : "it holds no cells";
    if (fault)
        return mw_fail_in_file(reader, "%s. Save an array of numbers with numpy.save", fault);
    if (header.n_modes == 1)
        header.extent[header.n_modes++] = 1;
    double *values = NULL;
    MW_TRY(read_values(reader, &header, &values));
    data->kind = MW_ARRAY;
    data->array = (mw_array){.n_modes = header.n_modes, .values = values};
    ptrdiff_t stride = 1;
    for (int i = 0; i < header.n_modes; i++) {
        const int mode = header.is_column_major ? i : header.n_modes - 1 - i;
        data->array.extent[mode] = header.extent[mode];
        data->array.stride[mode] = stride;
        stride *= (ptrdiff_t)header.extent[mode];
    }
    return MW_OK;
}

static bool is_npy(const mw_reader *reader)
{
    return mw_head_starts_with(reader, MAGIC);
}

const mw_file_format mw_npy_format = {"NumPy array", is_npy, read_npy};
