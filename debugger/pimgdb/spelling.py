"""Registers' names, by the spellings in an instruction set's table, and the types of lanes."""

from __future__ import annotations

import re
from typing import NamedTuple

import gdb

from .simulator import Simulator, string

LANE_TYPES = ("i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64")


class Register(NamedTuple):
    address: int
    size: int
    lane_type: str  # that it is shown in, unless another is asked for
    is_scalar: bool = False

    def value(self, lane_type: str | None = None) -> gdb.Value:
        """An lvalue, so it can be assigned to and watched."""
        lane = _gdb_type(lane_type or self.lane_type)
        count = self.size // lane.sizeof
        if count == 0:
            raise gdb.GdbError(f"The register has {self.size} bytes, too few for {lane_type}.")
        whole = lane if self.is_scalar and count == 1 else lane.array(count - 1)
        return gdb.Value(self.address).cast(whole.pointer()).dereference()


def _gdb_type(lane_type: str) -> gdb.Type:
    if lane_type not in LANE_TYPES:
        raise gdb.GdbError(f"'{lane_type}' is no lane type; try {', '.join(LANE_TYPES)}.")
    if lane_type[0] != "f":
        architecture = gdb.selected_inferior().architecture()
        return architecture.integer_type(int(lane_type[1:]), lane_type[0] == "i")
    with gdb.with_parameter("language", "c"):
        return gdb.lookup_type("float" if lane_type == "f32" else "double")


def spelling_of(simulator: Simulator, operand_type: int) -> str:
    return string(simulator.get("pim_operand_type.spelling", operand_type))


def parse(spelling: str, name: str) -> dict[str, int] | None:
    """What NAME has in each of the spelling's holes, or None if it does not fit."""
    pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[0-9]+)", re.escape(spelling))
    found = re.fullmatch(f"%?{pattern}", name, re.IGNORECASE)
    return {hole: int(digits) for hole, digits in found.groupdict().items()} if found else None
