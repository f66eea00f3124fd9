/* What pim-cc and pim-opt must agree on about twins (opt/cost/twin.h). */

#ifndef OPT_TWIN_NAME_H
#define OPT_TWIN_NAME_H

#define TWIN_SUFFIX ".host"
/* Follows the jump to a twin that is always the quicker. */
#define TWIN_ALWAYS "# always"

#endif
