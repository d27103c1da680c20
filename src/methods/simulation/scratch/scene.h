/* The grain, new and worn, and the stretch of groove in which it stops. */
#pragma once

#include "methods/simulation/scratch/process.h"

typedef enum mw_piece_kind { MW_NEW_GRAIN, MW_WORN_GRAIN, MW_STONE, MW_AGGREGATE } mw_piece_kind;

typedef struct mw_piece {
    mw_tetrahedron shape;
    mw_piece_kind kind;
} mw_piece;

typedef struct mw_scene {
    size_t count;
    mw_piece *pieces;
} mw_scene;

mw_status mw_make_scene(mw_run *run, const mw_scratch_options *settings, const mw_grain *grain,
                        const mw_workpiece *workpiece, const mw_scratch_course *course,
                        mw_scene *scene);

/* The table `scene`, and its view. */
mw_status mw_report_scene(mw_run *run, mw_scene scene);
