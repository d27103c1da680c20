/* A temperature that steers itself, so that a falling share of the moves goes uphill. That share
 * means the same on any data, which a temperature does not. */
#pragma once

#include <math.h>

typedef struct hc_thermostat {
    double temperature;
    double share, decay; /* the share aimed at, and its factor at each move */
    double gain;
} hc_thermostat;

/* The share falls to a twelfth over `n_moves`. */
static inline hc_thermostat hc_make_thermostat(double temperature, double share, double n_moves)
{
    return (hc_thermostat){temperature, share, pow(12.0, -1.0 / n_moves),
                           fmin(0.2, 100.0 / n_moves)};
}

/* Takes the probability with which the last move went uphill. */
static inline void hc_steer(hc_thermostat *t, double uphill)
{
    t->temperature *= 1.0 + t->gain * fmax(-3.0, 1.0 - uphill / t->share);
    t->share *= t->decay;
}
