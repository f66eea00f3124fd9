"""gdb's commands for PIM code (doc/debugging.md). Importing this registers them."""

import gdb

if not hasattr(gdb, "with_parameter"):
    raise gdb.GdbError("The PIM commands need gdb 12 or later.")

from . import commands, frames, listing, stops

commands.register()
frames.register()
listing.register()
stops.register()
