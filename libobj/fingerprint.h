/* Tells whether two files hold the same code, whatever their names, symbols and
   debugging data. A report names a program by it. */

#ifndef LIBOBJ_FINGERPRINT_H
#define LIBOBJ_FINGERPRINT_H

#include "libobj/object.h"

/* Sixteen hexadecimal digits, which last until the object is closed. */
const char *object_fingerprint(struct object *object);

#endif
