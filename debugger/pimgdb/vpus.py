"""The registers of an issued instruction set. Each thread and signal handler has a set of its own.

The sites that the simulator has decoded so far tell how registers are spelt, which of them a
function uses, and with what lanes.
"""

from __future__ import annotations

import re
import struct
from typing import Iterator, NamedTuple

import gdb

from . import frames
from .simulator import POINTER_BYTES, Simulator, integer, read
from .spelling import Register, parse, spelling_of


class Result(NamedTuple):
    """What the instruction at CODE writes."""

    code: int
    name: str
    lane_type: str


def _sites(simulator: Simulator) -> Iterator[int]:
    buckets = read(simulator["pimsim_site_buckets"], simulator.size("pimsim_site_buckets"))
    for site in struct.unpack(f"<{len(buckets) // POINTER_BYTES}Q", buckets):
        while site:
            yield site
            site = simulator.get("site.older", site)


def _result(simulator: Simulator, site: int) -> Result | None:
    position = simulator.get("site.result", site, signed=True)
    if position < 0:
        return None
    opcode = simulator.get("site.insn.opcode", site)
    operands = simulator.get("pim_opcode.format", opcode) + simulator["pim_format.operands"]
    operand_type = simulator.get("pim_operand.type", integer(operands + position * POINTER_BYTES))
    value = site + simulator["site.insn.values"] + position * simulator.size("pim_value")
    lane_bits = 8 * integer(site + simulator["site.lane_bytes"] + position, 1)
    name = spelling_of(simulator, operand_type).format(
        vault=simulator.get("pim_value.vector.vault", value),
        index=simulator.get("pim_value.vector.index", value),
        bits=lane_bits * simulator.get("site.lanes", site),
    )
    classes = {simulator["PIM_SIGNED"]: "i", simulator["PIM_FLOAT"]: "f"}
    letter = classes.get(simulator.get("pim_opcode.lane_types[0].result", opcode), "u")
    return Result(simulator.get("site.code", site), name, f"{letter}{lane_bits}")


def _function_start(address: int) -> int | None:
    answer = gdb.execute(f"info symbol {address}", to_string=True)
    found = re.search(r"(?: \+ (\d+))? in section ", answer)
    return address - int(found[1] or 0) if found else None


def results_here(simulator: Simulator) -> dict[str, str]:
    """The registers that the selected function has written, with the lanes of the last writer
    above the program counter, or else of the last of all."""
    pc = frames.site_pc(frames.program_frame())
    start = _function_start(pc)
    results = []
    for code, site in sorted((simulator.get("site.code", at), at) for at in _sites(simulator)):
        if start is not None and code < start:
            continue
        if start is not None and _function_start(code) != start:
            break
        try:
            results.append(_result(simulator, site))
        except gdb.MemoryError:
            continue  # Its table was in a library that has been unloaded.
    ordered = sorted(filter(None, results), key=lambda result: (result.code < pc, result.code))
    return {result.name: result.lane_type for result in ordered}


def _context(simulator: Simulator) -> int:
    """Of the selected frame. One that a handler has suspended holds the address of the signal's
    frame as its state."""
    frame = gdb.selected_frame().newer()
    while frame:
        if frame.type() == gdb.SIGTRAMP_FRAME:
            context = simulator.get("pimsim_newest_context")
            state = int(frame.read_register("rsp"))
            while context and simulator.get("context.state", context) != state:
                context = simulator.get("context.older", context)
            if context or frames.wraps_handler(frame.newer()):
                return context
        frame = frame.newer()
    variable = simulator.thread_local("context")
    return integer(variable) if variable else 0


class Layout(NamedTuple):
    vpu_bytes: int
    spellings: frozenset[str]


_layouts: dict[Simulator, Layout] = {}


def _read_layout(simulator: Simulator) -> Layout:
    sites = list(_sites(simulator))
    spellings = set()
    for isa in {simulator.get("site.insn.isa", site) for site in sites}:
        try:
            for i in range(simulator.get("pim_isa.type_count", isa)):
                operand_type = integer(simulator.get("pim_isa.types", isa) + i * POINTER_BYTES)
                if simulator.get("pim_operand_type.kind", operand_type) == simulator["PIM_VECTOR"]:
                    spellings.add(spelling_of(simulator, operand_type))
        except gdb.MemoryError:
            continue
    return Layout(simulator.get("site.vpu_bytes", sites[0]) if sites else 0, frozenset(spellings))


def _parse(simulator: Simulator, name: str) -> dict[str, int] | None:
    """A condition asks at every hit, so the layout is read again only for an unknown name."""
    for is_fresh in False, True:
        if is_fresh:
            _layouts[simulator] = _read_layout(simulator)
        for spelling in _layouts[simulator].spellings if simulator in _layouts else ():
            if holes := parse(spelling, name):
                return holes
    return None


def spellings(simulator: Simulator) -> list[str]:
    return sorted(_read_layout(simulator).spellings)


def find(simulator: Simulator, name: str) -> Register | None:
    holes = _parse(simulator, name)
    if not holes:
        return None
    vpu_bytes = _layouts[simulator].vpu_bytes
    vault, index = holes.get("vault", 0), holes.get("index", 0)
    bits = holes.get("bits", 8 * vpu_bytes)
    if bits < 8 or bits & (bits - 1):
        raise gdb.GdbError(f"No register has {bits} bits.")
    span, row = max(bits // 8 // vpu_bytes, 1), simulator["MAX_VPUS"]
    if index >= simulator["MAX_REGISTERS"] or vault + span > row:
        raise gdb.GdbError(f"The simulator has no register {name}.")
    if vault % span:
        raise gdb.GdbError(f"{name} spans {span} vaults, so it must start at a multiple of {span}.")
    context = _context(simulator)
    registers = context and simulator.get("context.registers", context)
    if not registers:
        raise gdb.GdbError("This thread or signal handler has not run a PIM instruction yet.")
    offset = index * (row * vpu_bytes + simulator["ROW_SKEW_BYTES"]) + vault * vpu_bytes
    return Register(registers + offset, bits // 8, f"u{min(bits, 32)}")
