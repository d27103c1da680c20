/* One case's curve or centre line, brought to a common length and summarised by section. */
#pragma once

#include "methods/prediction/lda/cases.h"
#include "numeric/linalg.h"

enum { MW_LDA_FEWEST_POINTS = 3 };

/* `points` has one row of values, or a row for each coordinate of a centre line, and is
 * overwritten, as are the rising `positions`. Section s goes to sections[s * stride]. They are NaN
 * if fewer than MW_LDA_FEWEST_POINTS are distinct. */
mw_status mw_lda_summarise_curve(mw_run *run, const mw_lda_curving *curving, double *positions,
                                 mw_matrix points, double *sections, size_t stride);
