/* How the component models prepare an array. A list of modes holds names, or numbers from 1. */
#pragma once

#include "manyway/options.h"

typedef struct mw_preparation_options {
    const char *exclude; /* "sample=s1,s4;emission=250:260" */
    const mw_data *mask; /* the cells to make missing */
    mw_numbers scatter;  /* nm on each side of the Rayleigh, Raman and second Rayleigh lines */
    const char *center;  /* the modes to centre across */
    const char *scale;   /* the modes to scale within */
} mw_preparation_options;
