/* Text that the build puts into the tools, so that they need no file beside them. */

#ifndef ISAGEN_EMBEDDED_H
#define ISAGEN_EMBEDDED_H

struct embedded_file {
    const char *name, *text; /* a list ends with a NULL name */
};

/* The built-in descriptions, which a user's may extend. */
extern const struct embedded_file embedded_descriptions[];

/* The headers that compiled meanings need, each after those that it includes. */
extern const struct embedded_file embedded_headers[];

#endif
