/* SPDX-License-Identifier: MIT */
/* The meaning of every entry that has folds=. */

#ifndef SIM_RUNTIME_FOLD_H
#define SIM_RUNTIME_FOLD_H

#include "sim/runtime/meaning.h"

meaning pimsim_fold;

#endif
