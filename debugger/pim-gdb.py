"""Teaches gdb about PIM code: `source` this file, and see `help pim`."""

import os
import sys


def _load_pim_commands() -> None:
    # gdb's auto-load reaches this file through a link.
    sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
    skips_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        import pimgdb  # A second load finds it imported, and so does nothing.
    finally:
        sys.dont_write_bytecode = skips_bytecode
        del sys.path[0]


_load_pim_commands()
