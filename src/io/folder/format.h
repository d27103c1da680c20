/* What saving and loading agree on. docs/results.md describes the format. */
#pragma once

#include "core/run.h"

#include <jansson.h>

enum { MW_FOLDER_FORMAT = 1 };

#define MW_SUMMARY_FILE "summary.json"
#define MW_REPORT_FILE "report.html"
#define MW_MODEL_FOLDER "model"
#define MW_INDEX_FILE MW_MODEL_FOLDER "/result.json"
#define MW_PART_FILE MW_MODEL_FOLDER "/%s.npy"
/* A part's name holds no dot, so none can take these. */
#define MW_NUMBERS_FILE MW_MODEL_FOLDER "/tables.numbers.npy"
#define MW_CODES_FILE MW_MODEL_FOLDER "/tables.codes.npy"
#define MW_LEVELS_FILE MW_MODEL_FOLDER "/tables.levels.npy"

enum { MW_NPY_HEADER_SIZE = 256 };

/* The header of a .npy file for an array of this type and shape; returns its length. */
size_t mw_npy_header(const mw_part *array, char header[MW_NPY_HEADER_SIZE]);

const char *mw_part_type_name(mw_part_type type);

/* Each gives a new reference, or NULL if memory runs out. `files` maps names to checksums. */
json_t *mw_summary_as_json(const mw_result *result, double read_seconds, double write_seconds);
json_t *mw_index_as_json(const mw_result *result, json_t *files);

#define mw_fail_json_memory(run)                                                                   \
    mw_fail(run, MW_NO_MEMORY, "There is not enough memory to describe the result in JSON.")
