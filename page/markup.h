/* Writing HTML and SVG so that no name can become markup. */

#ifndef PAGE_MARKUP_H
#define PAGE_MARKUP_H

#include "support/text.h"

/* Like text_printf, for %s, %zu, %f, %g and %% with a precision in digits. Each %s is
   escaped, for an element's content or a quoted attribute. Bytes that are not UTF-8, and
   characters that cannot be seen or that reorder their neighbours, are spelled as in C. */
void markup(struct text *out, const char *format, ...) PRINTF_LIKE(2);

/* About how many letters' room STRING takes when it is shown. */
size_t shown_length(const char *string);

/* STRING, with an ellipsis for its end if it takes more room than MOST letters. */
const char *shortened(struct arena *arena, const char *string, size_t most);

#endif
