/* How a clustering method's --bootstrap disturbs the data. */
#pragma once

typedef enum mw_resampling {
    MW_RESAMPLE_SOFTLY,     /* every case stays, with a weight uniform on [0.1, 1.9) */
    MW_RESAMPLE_ORDINARILY, /* cases are drawn with replacement */
} mw_resampling;
