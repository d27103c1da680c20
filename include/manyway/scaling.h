/* Options that the methods of multidimensional scaling share. */
#pragma once

/* What of the proximities the distances should reproduce. */
typedef enum mw_level { MW_ORDINAL, MW_INTERVAL, MW_RATIO } mw_level;

/* Whether equal proximities may get unequal disparities (primary) or not. */
typedef enum mw_ties { MW_PRIMARY_TIES, MW_SECONDARY_TIES } mw_ties;

/* Kruskal's two formulas: relative to the distances' sum of squares, or to their variance. */
typedef enum mw_stress_formula { MW_STRESS_1, MW_STRESS_2 } mw_stress_formula;
