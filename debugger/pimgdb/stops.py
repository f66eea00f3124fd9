"""Stops for what has no host instruction of its own: a kernel's words and failures, and findings.

For each, the simulator calls __pim_debug_stop. So a breakpoint in a kernel is an ordinary one on
that function, whose condition names the place, and gdb's commands for breakpoints all apply. The
simulator is told the places too, so that it calls only there.
"""

from __future__ import annotations

import os
import re

import gdb

from . import frames, lanes, listing, simulator
from .simulator import STOP_FUNCTION, Simulator, string


class _State:
    steps_left = 0
    watcher: gdb.Breakpoint | None = None
    words: dict[str, set[int]] = {}  # by location, their addresses in the process
    doubted: set[str] = set()
    hit_counts: dict[int, int] = {}  # by breakpoint, at the last stop


def _stop_field(found: Simulator, field: str) -> int:
    stop = found.thread_local("stop")
    return found.get(f"stop.{field}", stop) if stop else 0


def _is_reason(found: Simulator, *names: str) -> bool:
    return _stop_field(found, "reason") in (found[f"STOP_{name}"] for name in names)


def _place_breakpoints(found: Simulator) -> None:
    conditions = " ".join(each.condition or "" for each in gdb.breakpoints())
    locations = set(re.findall(r'\$_pim_at\("([^"]*)"\)', conditions))
    if not locations:
        return
    images = {lane.image() for lane in lanes.used(found) if lane.state() != "free"}
    _State.words = {
        location: {image.code() + at for image in images for at in image.resolve(location)}
        for location in locations
    }
    for location in locations - _State.doubted:
        if images and not _State.words[location]:
            gdb.write(f"warning: no running kernel has code at {location}.\n", gdb.STDERR)
            _State.doubted.add(location)
    words = sorted(set().union(*_State.words.values()))
    most = found["MAX_WORD_BREAKPOINTS"]
    if len(words) > most:
        gdb.write(f"warning: only {most} of {len(words)} words have breakpoints.\n", gdb.STDERR)
    found.set("pimsim_debugger.breakpoints", *words[:most], 0)
    found.set("pimsim_debugger.watches_words", True)


def is_at(location: str) -> bool:
    found = simulator.need()
    lane = lanes.current(found)
    if not lane or not _is_reason(found, "WORD"):
        return False
    return lane.image().code() + lane.code_address() in _State.words.get(location, ())


def add_breakpoint(location: str, conditions: list[str]) -> None:
    condition = " && ".join([f'$_pim_at("{location}")', *conditions])
    command = f"with breakpoint pending on -- break {STOP_FUNCTION} if {condition}"
    gdb.execute(command, to_string=True)
    added = max(gdb.breakpoints(), key=lambda each: each.number)
    added.silent = True
    gdb.write(f"Breakpoint {added.number} at {location}, in a kernel.\n")
    if found := simulator.find():
        _place_breakpoints(found)


def step(count: int) -> None:
    found = simulator.need()
    lane = lanes.need(found)
    if lane.state() != "running":
        raise gdb.GdbError(f"Lane {lane.number} is not running.")
    # A lane that is waiting for its turn has yet to reach the word that it is at.
    _State.steps_left = count if lane == lanes.current(found) else count + 1
    found.set("pimsim_debugger.stepped_lane", lane.address)
    found.set("pimsim_debugger.watches_words", True)
    gdb.execute("continue")


class _Watcher(gdb.Breakpoint):
    def stop(self) -> bool:
        found = simulator.need()
        if _is_reason(found, "LAUNCH"):
            _place_breakpoints(found)
            return False
        if not _is_reason(found, "WORD"):
            return True
        if found.get("pimsim_debugger.lane") != found.get("pimsim_debugger.stepped_lane"):
            return False
        _State.steps_left -= 1
        return _State.steps_left == 0


def _source_line(place: lanes.Place) -> str | None:
    program = os.path.dirname(gdb.current_progspace().filename or "")
    for directory in "", program, *str(gdb.parameter("directories")).split(os.pathsep):
        try:
            with open(os.path.join(directory, place.file or ""), errors="replace") as source:
                return f"{place.line}\t{source.readlines()[(place.line or 0) - 1].rstrip()}"
        except (OSError, IndexError):
            continue
    return None


def describe(lane: lanes.Lane) -> str:
    place = lane.place()
    return place.function + (f" at {place.file}:{place.line}" if place.line else "")


def word_line(lane: lanes.Lane) -> str:
    address = lane.place().address
    return f"=> {address:#x}:\t{listing.kernel_word(lane.image(), address)}"


def show(lane: lanes.Lane, lead: str = "") -> None:
    gdb.write(f"{lead}[lane {lane.number}] {describe(lane)}\n")
    gdb.write(f"{_source_line(lane.place()) or word_line(lane)}\n")


def _headline(found: Simulator, hits: list[gdb.Breakpoint]) -> str:
    if _is_reason(found, "FAILURE"):
        return f"\nThe kernel failed: {string(_stop_field(found, 'text'))}.\n"
    if _is_reason(found, "FINDING"):
        return f"\npim-sim --check: {string(_stop_field(found, 'text'))} holds no value here.\n"
    if _is_reason(found, "HALT"):
        return "The lane has halted.\n"
    # The event lists those whose conditions failed, too.
    for each in hits:
        if each.visible and each.hit_count != _State.hit_counts.get(each.number, 0):
            return f"\nBreakpoint {each.number}, "
    return ""


def _on_stop(event: gdb.StopEvent) -> None:
    found = simulator.find()
    if not found:
        return
    if found.get("pimsim_debugger.stepped_lane"):
        found.set("pimsim_debugger.stepped_lane", 0)
    hits: list[gdb.Breakpoint] = getattr(event, "breakpoints", [])
    is_ours = any(each.location == STOP_FUNCTION for each in hits)
    is_watched = any(each.expression for each in hits)
    if not (is_ours or is_watched or isinstance(event, gdb.SignalEvent)):
        return  # Whoever steps or breaks in the simulator wants to see it.
    headline = _headline(found, hits) if is_ours else ""
    _State.hit_counts = {each.number: each.hit_count for each in gdb.breakpoints()}
    frame = frames.program_frame()
    if lane := lanes.current(found):
        show(lane, headline)
    elif frame != gdb.selected_frame():
        gdb.write(headline)
        frame.select()
        gdb.execute("frame")


def _watch(event: object = None) -> None:
    if not _State.watcher and simulator.stop_address():
        _State.watcher = _Watcher(STOP_FUNCTION, internal=True)
        _State.watcher.silent = True


def register() -> None:
    gdb.events.stop.connect(_on_stop)
    gdb.events.exited.connect(lambda event: _State.hit_counts.clear())
    gdb.events.new_objfile.connect(_watch)
    _watch()
