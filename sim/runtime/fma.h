/* SPDX-License-Identifier: MIT */
/* a * b + c with one rounding, for hosts that have no instruction for it. These
   obey all of MXCSR's modes, which the C library's fma does not. */

#ifndef SIM_RUNTIME_FMA_H
#define SIM_RUNTIME_FMA_H

float pimsim_fmaf(float a, float b, float c);
double pimsim_fma(double a, double b, double c);

#endif
