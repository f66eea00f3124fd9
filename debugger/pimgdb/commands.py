"""The commands and functions that the user types. A class's docstring is its help."""

from __future__ import annotations

import re

import gdb

from . import frames, lanes, listing, simulator, stops, vpus
from .spelling import LANE_TYPES, Register

_SUMMARY_ELEMENTS = 8
_NEARBY_INSTRUCTIONS = 5


def _find(name: str, lane_number: int | None = None) -> Register:
    found = simulator.need()
    lane = lanes.selected(found) if lane_number is None else lanes.numbered(found, lane_number)
    register = (lane.find(name) if lane else None) or vpus.find(found, name)
    if register:
        return register
    used = lanes.used(found)
    if any(each.find(name) for each in used):
        lanes.need(found)
    known = sorted({*vpus.spellings(found), *(one for each in used for one in each.spellings())})
    if not known:
        raise gdb.GdbError("No PIM instruction with registers has run yet.")
    raise gdb.GdbError(f"'{name}' is no PIM register; they are spelt {', '.join(known)}.")


def _usual_type(name: str) -> str | None:
    results = vpus.results_here(simulator.need())
    return {each.lower(): lanes for each, lanes in results.items()}.get(name.lower().lstrip("%"))


def _number(text: str) -> int:
    try:
        return int(gdb.parse_and_eval(text))
    except gdb.error as error:
        raise gdb.GdbError(str(error)) from None


class _Command(gdb.Command):
    """Passes on gdb's own errors as it would show them, with no trace of Python."""

    def run(self, argument: str) -> None:
        raise NotImplementedError

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            self.run(argument.strip())
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None


class Pim(_Command):
    """Inspect PIM code and registers.
See also "info pim", and "help function _pim"."""

    def run(self, argument: str) -> None:
        if argument:
            raise gdb.GdbError(f'Undefined pim command: "{argument}".  Try "help pim".')
        gdb.execute("help pim")


class InfoPim(_Command):
    """List PIM registers or lanes."""

    def run(self, argument: str) -> None:
        if argument:
            raise gdb.GdbError(f'Undefined info pim command: "{argument}".  Try "help info pim".')
        gdb.execute("help info pim")


class Print(_Command):
    """Print a PIM register as typed lanes.
Usage: pim print[/FORMAT] REGISTER[[LANE][@COUNT]] [TYPE]
TYPE is i8, i16, i32, i64, u8, u16, u32, u64, f32 or f64.  By default it is that of the
instruction which wrote the register.  FORMAT is as for "print"."""

    def run(self, argument: str) -> None:
        parts = re.fullmatch(r'(/\w+)?\s*([^\s["]+)(\[.*\](?:@\S+)?)?(?:\s+(\w+))?', argument)
        if not parts:
            raise gdb.GdbError("Usage: pim print[/FORMAT] REGISTER[[LANE][@COUNT]] [TYPE]")
        style, name, subscript, lane_type = parts.groups("")
        register = _find(name)
        lane_type = lane_type or _usual_type(name) or register.lane_type
        register.value(lane_type)  # for its errors
        with gdb.with_parameter("language", "c"):
            gdb.execute(f'print{style} $_pim("{name}", "{lane_type}"){subscript}')

    def complete(self, text: str, word: str | None) -> list[str]:
        found = simulator.find()
        before = [each for each in text[: len(text) - len(word or "")].split() if each[0] != "/"]
        names = LANE_TYPES if before else tuple(vpus.results_here(found)) if found else ()
        return [name for name in names if name.startswith(word or "")]


class InfoRegisters(_Command):
    """Show the first lanes of the PIM registers in use.
Usage: info pim registers [TYPE]
Those are the ones that the selected frame's function has written; in a kernel, those that are
not zero.  TYPE is as for "pim print"."""

    def run(self, argument: str) -> None:
        found = simulator.need()
        if lane := lanes.selected(found):
            rows = [row for row in lane.registers() if any(simulator.read(*row[1][:2]))]
        else:
            results = vpus.results_here(found)
            names = sorted(results, key=lambda name: [int(n) for n in re.findall(r"\d+", name)])
            rows = [(name, _find(name)._replace(lane_type=results[name])) for name in names]
        if not rows:
            gdb.write("This function has written no PIM register.\n")
        width = max((len(name) for name, _ in rows), default=0)
        for name, register in rows:
            fits = argument not in LANE_TYPES or int(argument[1:]) <= 8 * register.size
            lane_type = argument if argument and fits else register.lane_type
            text = register.value(lane_type).format_string(max_elements=_SUMMARY_ELEMENTS)
            gdb.write(f"{name:{width}}  {lane_type}  {text}\n")


class Disassemble(_Command):
    """Disassemble the current line, with PIM instructions in place; in a kernel, the current word.
Usage: pim disassemble [N]
It shows at most N instructions on either side of the current one; the default is 5."""

    def run(self, argument: str) -> None:
        reach = max(_number(argument), 0) if argument else _NEARBY_INSTRUCTIONS
        found = simulator.find()
        if found and (lane := lanes.selected(found)):
            gdb.write(f"{stops.word_line(lane)}\n")
            return
        frame = frames.program_frame()
        pc, line = frames.site_pc(frame), frame.find_sal()
        start, end = (line.pc, line.last + 1) if line.line and line.last else (pc, pc + 1)
        rows = sorted(listing.host_code(min(start, pc), end).items())
        here = sum(address < pc for address, _ in rows)  # A probe is not listed.
        for number, (address, text) in enumerate(rows):
            if abs(number - here) <= reach:
                gdb.write(f"{'=>' if number == here else '  '} {address:#x}:\t{text}\n")


class Break(_Command):
    """Set a breakpoint in a launched kernel.
Usage: pim break FILE:LINE|SYMBOL [lane N] [if CONDITION]
For a PIM instruction among the host's, use plain "break"."""

    def run(self, argument: str) -> None:
        parts = re.fullmatch(r'([^"]+?)(?:\s+lane\s+(\S+))?(?:\s+if\s+(.+))?', argument)
        if not parts:
            raise gdb.GdbError("Usage: pim break FILE:LINE|SYMBOL [lane N] [if CONDITION]")
        location, lane, condition = parts.groups()
        conditions = [f"$_pim_lane() == {_number(lane)}"] if lane else []
        stops.add_breakpoint(location, conditions + ([f"({condition})"] if condition else []))


class Step(_Command):
    """Run the selected lane of a kernel for one word, or for N.
Usage: pim step [N]
Other lanes take their turns meanwhile."""

    def run(self, argument: str) -> None:
        count = _number(argument or "1")
        if count < 1:
            raise gdb.GdbError("Usage: pim step [N]")
        stops.step(count)


class SelectLane(_Command):
    """Select a lane until the program goes on, and show where it is.
Usage: pim lane [N]"""

    def run(self, argument: str) -> None:
        found = simulator.need()
        if argument:
            lanes.Choice.number = lanes.numbered(found, _number(argument)).number
        stops.show(lanes.need(found))


class InfoLanes(_Command):
    """List the lanes that have a job, and where each is."""

    def run(self, argument: str) -> None:
        found = simulator.need()
        busy = [lane for lane in lanes.used(found) if lane.state() != "free"]
        gdb.write("  Lane  Job  State    Place\n" if busy else "No lane has a job.\n")
        for lane in busy:
            mark = "*" if lane == lanes.selected(found) else " "
            job = found.get("job.view.number", lane.get("view.job"))
            gdb.write(f"{mark} {lane.number:<5} {job:<4} {lane.state():8} {stops.describe(lane)}\n")


class RegisterFunction(gdb.Function):
    """A PIM register, as an array of lanes that can be indexed, assigned to and watched.
Usage: $_pim("REGISTER", "TYPE" [, LANE])
TYPE is as for "pim print".  LANE is a kernel's lane, by default the selected one."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if len(arguments) not in (2, 3):
            raise gdb.GdbError('Usage: $_pim("REGISTER", "TYPE" [, LANE])')
        name, lane_type, *lane = arguments
        return _find(name.string(), int(lane[0]) if lane else None).value(lane_type.string())


class LaneFunction(gdb.Function):
    """The number of the selected lane, or -1 outside a kernel.
Usage: $_pim_lane()"""

    def invoke(self, *arguments: gdb.Value) -> int:
        lane = lanes.selected(simulator.need())
        return lane.number if lane else -1


class AtFunction(gdb.Function):
    """Is a lane about to run this place?  "pim break" makes its conditions of this.
Usage: $_pim_at("FILE:LINE")"""

    def invoke(self, *arguments: gdb.Value) -> bool:
        return any(stops.is_at(location.string()) for location in arguments)


def register() -> None:
    Pim("pim", gdb.COMMAND_DATA, prefix=True)
    Print("pim print", gdb.COMMAND_DATA)
    Disassemble("pim disassemble", gdb.COMMAND_DATA, gdb.COMPLETE_NONE)
    Break("pim break", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_FILENAME)
    Step("pim step", gdb.COMMAND_RUNNING, gdb.COMPLETE_NONE)
    SelectLane("pim lane", gdb.COMMAND_RUNNING, gdb.COMPLETE_NONE)
    InfoPim("info pim", gdb.COMMAND_STATUS, prefix=True)
    InfoRegisters("info pim registers", gdb.COMMAND_STATUS, gdb.COMPLETE_NONE)
    InfoLanes("info pim lanes", gdb.COMMAND_STATUS, gdb.COMPLETE_NONE)
    RegisterFunction("_pim")
    LaneFunction("_pim_lane")
    AtFunction("_pim_at")
