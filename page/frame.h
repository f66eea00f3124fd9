/* What stands round every page's content. */

#ifndef PAGE_FRAME_H
#define PAGE_FRAME_H

#include "support/text.h"

#include <jansson.h>

struct text frame_start(struct arena *arena, const char *tool, const char *title);

/* Ends with the machine and the release of REPORT, unless that is NULL. */
const char *frame_finish(struct text *page, const json_t *report);

/* Something that the reader must know before believing the figures. */
void frame_warning(struct text *page, const char *format, ...) PRINTF_LIKE(2);

#endif
