"""Reads libpimsim's data through the table __pim_debug (sim/runtime/debugger.c).

The table gives every address, offset and constant under its name in C. Nothing here calls into
the program, so a core file will do.
"""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

import gdb

STOP_FUNCTION = "__pim_debug_stop"
POINTER_BYTES = 8
_FACT = struct.Struct("<48sQQ")


class Fact(NamedTuple):
    value: int
    size: int


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def integer(address: int, size: int = POINTER_BYTES, signed: bool = False) -> int:
    return int.from_bytes(read(address, size), "little", signed=signed)


def string(address: int) -> str:
    text = b""
    while b"\0" not in text:
        at = address + len(text)
        text += read(at, 64 - at % 64)  # which stays within a page
    return text[: text.index(0)].decode(errors="replace")


def stop_address() -> int | None:
    """Runs no command: if one failed while the program runs, gdb would stop waiting for it."""
    try:
        places = gdb.decode_line(STOP_FUNCTION)[1]
    except gdb.error:
        return None
    return places[0].pc if places else None


def _table_address() -> int:
    """Works without debugging data, and in any language."""
    answer = gdb.execute("info address __pim_debug", to_string=True)
    return int(re.findall(r"0x[0-9a-f]+", answer)[0], 16)


class Simulator:
    """The libpimsim of one process."""

    def __init__(self, table: int) -> None:
        self._facts: dict[str, Fact] = {}
        while True:
            name, value, size = _FACT.unpack(read(table, _FACT.size))
            if not name[0]:
                return
            self._facts[name.rstrip(b"\0").decode()] = Fact(value, size)
            table += _FACT.size

    def __getitem__(self, name: str) -> int:
        """A constant, a variable's address or a field's offset."""
        return self._fact(name).value

    def _fact(self, name: str) -> Fact:
        if name not in self._facts:
            raise gdb.GdbError("The program's libpimsim is from another release than this script.")
        return self._facts[name]

    def size(self, name: str) -> int:
        return self._fact(name).size

    def get(self, name: str, base: int = 0, signed: bool = False) -> int:
        """A variable, or a field of the structure at BASE."""
        return integer(base + self[name], self.size(name), signed)

    def set(self, name: str, *values: int) -> None:
        """Writes a variable, or the first pointers of an array."""
        size = min(self.size(name), POINTER_BYTES)
        data = b"".join(value.to_bytes(size, "little") for value in values)
        gdb.selected_inferior().write_memory(self[name], data)

    def thread_local(self, name: str) -> int | None:
        """The address of the selected thread's variable; None until the simulator has started."""
        offset = self.get(f"offsets.{name}", signed=True)
        return int(gdb.newest_frame().read_register("fs_base")) + offset if offset else None


_known: dict[int, Simulator | None] = {}


def find() -> Simulator | None:
    inferior = gdb.selected_inferior()
    if not inferior.threads():
        return None
    if inferior.pid not in _known:
        _known[inferior.pid] = Simulator(_table_address()) if stop_address() else None
    return _known[inferior.pid]


def need() -> Simulator:
    simulator = find()
    if simulator:
        return simulator
    if not gdb.selected_inferior().threads():
        raise gdb.GdbError("The program is not running.")
    raise gdb.GdbError("This release's libpimsim is not loaded, or is static and stripped.")


gdb.events.new_objfile.connect(lambda event: _known.clear())
gdb.events.exited.connect(lambda event: _known.clear())
