#include "methods/multiway/tsom/tables.h"

#include "core/result.h"

#include <math.h>

enum { MOST_NAMED = 8 };

mw_status mw_tsom_add_positions(mw_run *run, const char *name, const mw_mode *mode,
                                const mw_tsom_map *map)
{
    const mw_grid grid = map->grid;
    double *xy;
    MW_NEW_UNSET(run, xy, 2 * map->n_points);
    for (size_t i = 0; i < map->n_points; i++) {
        const int32_t node = map->winners[i];
        const bool placed = node != MW_TSOM_NOWHERE;
        xy[2 * i] = placed ? mw_tsom_coordinate(node % grid.width, grid.width) : NAN;
        xy[2 * i + 1] = placed ? mw_tsom_coordinate(node / grid.width, grid.height) : NAN;
    }
    MW_TRY(mw_begin_mode_table(run, name, mode));
    MW_TRY(mw_add_column_with_gaps(run, "x", xy, 2));
    MW_TRY(mw_add_column_with_gaps(run, "y", xy + 1, 2));
    mw_release(run, xy);
    return MW_OK;
}

mw_status mw_tsom_warn_of_unplaced(mw_run *run, mw_labels labels, const mw_tsom_map *map,
                                   const char *kind, const char *reason)
{
    const char **unplaced, *list;
    size_t count = 0;
    MW_NEW_UNSET(run, unplaced, labels.count);
    for (size_t i = 0; i < labels.count; i++)
        if (map->winners[i] == MW_TSOM_NOWHERE)
            unplaced[count++] = labels.text[i];
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){count, unplaced}, MOST_NAMED, &list));
    return mw_warn(run, "%zu %s%s %s %s, and so no position: %s.", count, kind, mw_plural(count),
                   count == 1 ? "has" : "have", reason, list);
}

mw_status mw_tsom_add_members(mw_run *run, const mw_tsom_survey *survey, const mw_tsom_map *map)
{
    const mw_mode *members = &survey->modes[MW_TSOM_MEMBERS];
    MW_TRY(mw_tsom_add_positions(run, "members", members, map));
    MW_TRY(mw_tsom_warn_of_unplaced(run, members->labels, map, "member", "no answers"));
    if (!survey->group && survey->annotations.count == 0)
        return MW_OK;
    MW_TRY(mw_begin_mode_table(run, "member-info", members));
    if (survey->group)
        MW_TRY(mw_add_copy_of_column(run, survey->group));
    for (size_t j = 0; j < survey->annotations.count; j++)
        MW_TRY(mw_add_copy_of_column(run, survey->annotations.column[j]));
    return MW_OK;
}

mw_status mw_tsom_add_groups(mw_run *run, const mw_tsom_survey *survey,
                             const mw_tsom_groups *groups)
{
    const mw_sets *memberships = &survey->memberships;
    size_t n_without = 0;
    for (size_t i = 0; i < survey->modes[MW_TSOM_MEMBERS].labels.count; i++)
        n_without += memberships->start[i] == memberships->start[i + 1];
    if (n_without > 0)
        MW_TRY(mw_warn(run, "The group is empty for %zu member%s, who count%s towards no group.",
                       n_without, mw_plural(n_without), n_without == 1 ? "s" : ""));
    MW_TRY(mw_tsom_warn_of_unplaced(run, memberships->levels, &groups->map, "group",
                                    "no member who answered"));
    MW_TRY(mw_tsom_add_positions(run, "groups", &(mw_mode){.labels = memberships->levels},
                                 &groups->map));
    MW_TRY(mw_begin_labelled_table(run, "group-info", memberships->levels));
    return mw_add_column(run, "members", groups->sizes, 1);
}

mw_status mw_tsom_add_plain_view(mw_run *run, const char *table, const char *title)
{
    return mw_add_view(run,
                       &(mw_view){
                           .kind = "map",
                           .title = title,
                           .caption = "Points that lie close together are alike. The axes have "
                                      "no meaning of their own.",
                           .tables = MW_LABELS_OF(table),
                           .settings = MW_SETTINGS({"x", .text = "x"}, {"y", .text = "y"}),
                       });
}
