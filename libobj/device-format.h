/* What the reader and the writer of device objects agree on (doc/pim-as.md). */

#ifndef LIBOBJ_DEVICE_FORMAT_H
#define LIBOBJ_DEVICE_FORMAT_H

#include "libisa/fat.h"
#include "libobj/device.h"

#define DEVICE_LINES_SECTION ".pim.lines"

/* A relocation's 32 bits of type also hold the slot and the operand. */
enum { DEVICE_SLOT_SHIFT = 16, DEVICE_OPERAND_SHIFT = 24 };

/* An entry of DEVICE_LINES_SECTION, whose sh_link is the table of strings for
   FILE and whose sh_info is the section that it describes. */
struct device_line_entry {
    uint64_t offset;
    uint32_t file, line;
};

#endif
