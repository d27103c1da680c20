/* Matching the places of the data to the features of a map. */
#include "core/dictionary.h"
#include "core/result.h"
#include "methods/scaling/geography/geography.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_NAMED = 8 };

/* Without letter case, accents, spaces and punctuation, so that NEW_YORK is New York. */
static mw_status plain_spelling(mw_run *run, const char *label, const char **plain)
{
    const utf8proc_option_t folding =
        UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)label;
    const utf8proc_ssize_t count = utf8proc_decompose(bytes, 0, NULL, 0, folding);
    *plain = label;
    if (count <= 0)
        return MW_OK;
    utf8proc_int32_t *characters;
    MW_NEW(run, characters, (size_t)count + 1);
    utf8proc_decompose(bytes, 0, characters, count, folding);
    utf8proc_ssize_t n_kept = 0;
    for (utf8proc_ssize_t at = 0; at < count; at++)
        if (characters[at] >= 0x80 || isalnum(characters[at]))
            characters[n_kept++] = characters[at];
    if (utf8proc_reencode(characters, n_kept, 0) > 0)
        *plain = (const char *)characters;
    return MW_OK;
}

static mw_status plain_spellings(mw_run *run, mw_labels labels, mw_labels *plain)
{
    const char **text;
    MW_TRY(mw_respell_numbers(run, labels, &labels));
    MW_NEW(run, text, labels.count);
    for (size_t i = 0; i < labels.count; i++)
        MW_TRY(plain_spelling(run, labels.text[i], &text[i]));
    *plain = (mw_labels){labels.count, text};
    return MW_OK;
}

/* Each feature's place by one column. An exact match comes before one of plain spellings. */
static mw_status match_column(mw_run *run, const mw_geography *geography, mw_labels plain_places,
                              const mw_column *column, int32_t *place)
{
    const size_t mark = mw_mark(run);
    mw_factor names;
    mw_labels plain;
    int32_t *exact = NULL, *rough = NULL;
    MW_TRY(mw_column_as_factor(run, geography->map, column, &names));
    MW_TRY(plain_spellings(run, names.levels, &plain));
    MW_TRY(mw_match_labels(run, names.levels, geography->places, &exact));
    MW_TRY(mw_match_labels(run, plain, plain_places, &rough));
    for (size_t row = 0; row < geography->map->table.n_rows; row++) {
        const int32_t name = names.codes[row];
        place[row] = name < 0 || geography->geometry->codes[row] < 0 ? MW_MISSING_CODE
                     : exact[name] >= 0                              ? exact[name]
                                                                     : rough[name];
    }
    mw_rewind(run, mark);
    return MW_OK;
}

/* Keeps the column and the layer that find the most places. */
static mw_status try_column(mw_run *run, mw_geography *geography, const mw_factor *layers,
                            const mw_column *column, const int32_t *place, size_t *most_found)
{
    const size_t n_features = geography->map->table.n_rows;
    for (size_t layer = 0; layer < MW_MAX(layers->levels.count, 1); layer++) {
        bool *is_found;
        size_t n_found = 0;
        MW_NEW(run, is_found, geography->places.count);
        for (size_t row = 0; row < n_features; row++)
            if (place[row] >= 0 && (!layers->codes || (size_t)layers->codes[row] == layer)) {
                n_found += !is_found[place[row]];
                is_found[place[row]] = true;
            }
        mw_release(run, is_found);
        if (n_found <= *most_found)
            continue;
        *most_found = n_found;
        geography->key = column;
        for (size_t row = 0; row < n_features; row++) {
            geography->is_drawn[row] = geography->geometry->codes[row] >= 0 &&
                                       (!layers->codes || (size_t)layers->codes[row] == layer);
            geography->place[row] = geography->is_drawn[row] ? place[row] : MW_MISSING_CODE;
        }
    }
    return MW_OK;
}

static mw_status find_geometry(mw_run *run, mw_geography *geography, mw_factor *layers)
{
    const mw_data *map = geography->map;
    const mw_column *layer = NULL;
    if (map->kind == MW_TABLE)
        MW_TRY(mw_look_up_column(run, map, "geometry", &geography->geometry));
    if (!geography->geometry || !geography->geometry->codes)
        return mw_fail(run, MW_BAD_DATA,
                       "%s is no map. Give --map a file of GeoJSON or TopoJSON, or a table whose "
                       "column \"geometry\" holds well-known text",
                       mw_source_name(map));
    MW_TRY(mw_look_up_column(run, map, "topology_layer", &layer));
    return layer ? mw_column_as_factor(run, map, layer, layers) : MW_OK;
}

mw_status mw_match_places(mw_run *run, const mw_data *map, const char *key, mw_labels places,
                          mw_geography *geography)
{
    mw_factor layers = {0};
    const mw_column *named = NULL;
    mw_labels plain_places;
    int32_t *place;
    size_t most_found = 0;
    *geography = (mw_geography){map, .places = places};
    MW_TRY(find_geometry(run, geography, &layers));
    if (key)
        MW_TRY(mw_find_column(run, map, "map-key", key, &named));
    MW_TRY(plain_spellings(run, places, &plain_places));
    MW_NEW(run, place, map->table.n_rows);
    MW_NEW(run, geography->place, map->table.n_rows);
    MW_NEW(run, geography->is_drawn, map->table.n_rows);
    for (size_t j = 0; j < map->table.n_columns; j++) {
        const mw_column *column = &map->table.columns[j];
        if (column == geography->geometry || (named && column != named))
            continue;
        MW_TRY(match_column(run, geography, plain_places, column, place));
        MW_TRY(try_column(run, geography, &layers, column, place, &most_found));
    }
    if (most_found == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no area or point for any of the places, such as \"%.100s\". Give "
                       "them the names or ids that its features have",
                       mw_source_name(map), places.text[0]);
    return mw_record_option(run,
                            (mw_value){"map-key", MW_VALUE_TEXT, .text = geography->key->name});
}

mw_status mw_report_unmatched(mw_run *run, const mw_geography *geography)
{
    bool *is_found;
    const char **names, *listed;
    size_t count = 0;
    MW_NEW(run, is_found, geography->places.count);
    MW_NEW(run, names, geography->places.count);
    for (size_t row = 0; row < geography->map->table.n_rows; row++)
        if (geography->place[row] >= 0)
            is_found[geography->place[row]] = true;
    for (size_t i = 0; i < geography->places.count; i++)
        if (!is_found[i])
            names[count++] = geography->places.text[i];
    MW_TRY(mw_add_count(run, "unmatched_places", count));
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_begin_labelled_table(run, "unmatched", (mw_labels){count, names}));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, MOST_NAMED, &listed));
    return mw_warn(run,
                   "%zu place%s did not match the map's \"%.100s\", and so %s analysed but not "
                   "drawn on it: %s.",
                   count, mw_plural(count), geography->key->name, count == 1 ? "is" : "are",
                   listed);
}
