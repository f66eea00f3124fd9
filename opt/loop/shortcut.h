/* A quick way round the vector code for short loops. */

#ifndef OPT_LOOP_SHORTCUT_H
#define OPT_LOOP_SHORTCUT_H

#include "opt/emit/emit.h"

/* CODE, behind such a test if one can be made. */
const char *with_shortcut(const struct plan *plan, const struct setting *setting, const char *code);

#endif
