/* Files kept from run to run under $XDG_CACHE_HOME/pimutils, by a hash of all that
   went into them. The cache only saves time: if it is missing, damaged or cannot
   be written, nothing else changes. */

#ifndef ISAGEN_CACHE_H
#define ISAGEN_CACHE_H

#include "support/file.h"

bool cache_get(struct arena *arena, const struct text *key, struct file *contents);
void cache_put(struct arena *arena, const struct text *key, const struct file *contents);

#endif
