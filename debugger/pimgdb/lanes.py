"""The lanes of a launched instruction set, and the images that hold their code.

gdb knows of neither, since a kernel is data to the host. Places come from the image's own tables.
"""

from __future__ import annotations

import os
from typing import Iterator, NamedTuple

import gdb

from .simulator import Simulator, integer, string
from .spelling import Register, parse, spelling_of

CELL_BYTES = 8


class Place(NamedTuple):
    address: int  # in the image's code
    function: str
    file: str | None
    line: int | None


class Image(NamedTuple):
    simulator: Simulator
    address: int

    def _get(self, field: str) -> int:
        return self.simulator.get(f"pim_image.{field}", self.address)

    def _rows(self, kind: str, *fields: str) -> Iterator[list[int]]:
        size = self.simulator.size(f"pim_image_{kind}")
        first = self.address + self._get(f"{kind}s.offset")
        for row in range(first, first + size * self._get(f"{kind}s.count"), size):
            yield [self.simulator.get(f"pim_image_{kind}.{field}", row) for field in fields]

    def _string(self, offset: int) -> str:
        return string(self.address + self._get("strings.offset") + offset)

    def code(self) -> int:
        return self.address + self._get("code.offset")

    def word_bytes(self) -> int:
        return self._get("word_bytes")

    def place(self, address: int) -> Place:
        function = label = None
        for start, name, flags in self._rows("symbol", "address", "name", "flags"):
            if start > address:
                break
            label = name
            if flags & self.simulator["PIM_SYMBOL_FUNCTION"]:
                function = name
        file = line = 0
        for start, *source in self._rows("line", "address", "file", "line"):
            if start > address:
                break
            file, line = source
        name = function or label or 0
        return Place(
            address, self._string(name) or "??", self._string(file) if line else None, line or None
        )

    def resolve(self, location: str) -> list[int]:
        """The code addresses of a symbol, or of FILE:LINE or the first line after it with code."""
        file, _, line = location.rpartition(":")
        if not file or not line.isdigit():
            symbols = self._rows("symbol", "address", "name")
            return [address for address, name in symbols if self._string(name) == location]
        rows = [row for row in self._rows("line", "line", "address", "file") if row[0] >= int(line)]
        files = {name for *_, name in rows if _is_same_file(self._string(name), file)}
        rows = [row for row in rows if row[0] and row[2] in files]
        nearest = min((row[0] for row in rows), default=0)
        return [address for number, address, _ in rows if number == nearest]


def _is_same_file(one: str, other: str) -> bool:
    one, other = (os.path.join("/", os.path.normpath(path)) for path in (one, other))
    return one.endswith(other) or other.endswith(one)


class Lane(NamedTuple):
    simulator: Simulator
    address: int

    def get(self, field: str) -> int:
        return self.simulator.get(f"job_lane.{field}", self.address)

    def _processor(self, field: str) -> int:
        return self.simulator.get(f"processor.{field}", self.get("processor"))

    @property
    def number(self) -> int:
        return self.get("view.number")

    def image(self) -> Image:
        address = self.simulator.get("program.image", self._processor("program"))
        return Image(self.simulator, address)

    def state(self) -> str:
        job = self.get("view.job")
        if not job:
            return "free"
        if self.get("has_halted"):
            return "halted"
        return "failed" if self.simulator.get("job.has_failed", job) else "running"

    def code_address(self) -> int:
        """Of the word that it is running or ended at, or else of the one that it will run."""
        word = self._processor("next")
        if self == current(self.simulator) or self.get("has_halted"):
            word = self.simulator.get("plan.word.index", self._processor("plan"))
        return word * self.image().word_bytes()

    def place(self) -> Place:
        return self.image().place(self.code_address())

    def _banks(self) -> Iterator[tuple[str, int, int, int, int]]:
        """Each type's spelling, owners, registers for each owner, elements and first address."""
        simulator, program = self.simulator, self._processor("program")
        cells = self.get("processor") + simulator["processor.cells"]
        for i in range(simulator.get("program.bank_count", program)):
            bank = program + simulator["program.banks"] + i * simulator.size("bank")
            kind = simulator.get("bank.type", bank)
            owners, count, elements = (
                simulator.get(f"pim_operand_type.{field}", kind) or 1
                for field in ("owners", "count", "elements")
            )
            first = cells + CELL_BYTES * simulator.get("bank.first_cell", bank)
            yield spelling_of(simulator, kind), owners, count // owners, elements, first

    def registers(self) -> Iterator[tuple[str, Register]]:
        for spelling, owners, each, elements, first in self._banks():
            for number in range(owners * each):
                name = spelling.format(owner=number // each, index=number % each)
                yield name, _register(first, number, elements)

    def spellings(self) -> list[str]:
        return [spelling for spelling, *_ in self._banks()]

    def find(self, name: str) -> Register | None:
        for spelling, owners, each, elements, first in self._banks():
            holes = parse(spelling, name)
            if not holes:
                continue
            owner, index = holes.get("owner", 0), holes.get("index", 0)
            if owner >= owners or index >= each:
                raise gdb.GdbError(f"A lane has no register {name}.")
            return _register(first, owner * each + index, elements)
        return None


def _register(first: int, number: int, elements: int) -> Register:
    size = elements * CELL_BYTES
    return Register(first + number * size, size, "i64", elements == 1)


def used(simulator: Simulator) -> list[Lane]:
    """Those that have been given a job, now or earlier."""
    first, size = simulator["pimsim_job_lanes"], simulator.size("pimsim_job_lanes")
    lanes = (Lane(simulator, at) for at in range(first, first + size, simulator.size("job_lane")))
    return [lane for lane in lanes if lane.get("processor")]


def numbered(simulator: Simulator, number: int) -> Lane:
    for lane in used(simulator):
        if lane.number == number:
            return lane
    raise gdb.GdbError(f"Lane {number} has had no job.")


def current(simulator: Simulator) -> Lane | None:
    """The lane that the selected thread is in the midst of."""
    has_lock = simulator.thread_local("has_lock")
    address = simulator.get("pimsim_debugger.lane") or simulator.get("pimsim_stepping")
    return Lane(simulator, address) if address and has_lock and integer(has_lock, 1) else None


class Choice:
    """The lane that `pim lane` chose. It lasts until the program goes on."""

    number: int | None = None


def selected(simulator: Simulator) -> Lane | None:
    return current(simulator) if Choice.number is None else numbered(simulator, Choice.number)


def need(simulator: Simulator) -> Lane:
    lane = selected(simulator)
    if not lane:
        raise gdb.GdbError("The program is not in a kernel; choose a lane with `pim lane N`.")
    return lane


gdb.events.cont.connect(lambda event: setattr(Choice, "number", None))
