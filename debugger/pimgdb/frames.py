"""Keeps the simulator's own frames out of the way, so that a PIM instruction looks like the host's.

They are known by the entry that the program called, which has a name even in a stripped or a
static libpimsim. All that is newer than it, up to any signal handler, is the simulator's.
"""

from __future__ import annotations

import os
from itertools import chain, islice
from typing import Iterator, NamedTuple

import gdb
from gdb.FrameDecorator import FrameDecorator

from . import lanes, simulator

SITE_ENTRIES = ("__pim_issue", "__pim_probe", "slow_probe")
LANE_ENTRIES = ("pim_launch", "pim_poll", "pim_run", "pim_wait")
DEEPEST = 32  # frames that the simulator may have

# An issue site (libisa/fat.h) by its first instruction and its last. Its call is in between.
_SITE_LEA, _SITE_NOP = bytes.fromhex("488d642480"), bytes.fromhex("0f1f80")
_SITE_RETURN = 11


def is_site(address: int) -> bool:
    try:
        code = simulator.read(address, _SITE_RETURN + len(_SITE_NOP))
    except gdb.MemoryError:
        return False
    return code.startswith(_SITE_LEA) and code.endswith(_SITE_NOP)


def site_pc(frame: gdb.Frame) -> int:
    """The frame's program counter, or the start of the site that it is within."""
    pc = frame.pc()
    return next((pc - back for back in (len(_SITE_LEA), _SITE_RETURN) if is_site(pc - back)), pc)


def wraps_handler(frame: gdb.Frame | None) -> bool:
    """Is this, which a signal called, the simulator's wrapper around the program's handler?"""
    library = os.path.basename(gdb.solib_name(frame.pc()) or "") if frame else ""
    return library.startswith("libpimsim.") or (frame is not None and frame.name() == "deliver")


def first_shown(newest: gdb.Frame) -> gdb.Frame:
    """The first frame from NEWEST on that is the program's, or a function that it called."""
    shown = newest
    frame: gdb.Frame | None = newest
    for _ in range(DEEPEST):
        if not frame or frame.type() == gdb.SIGTRAMP_FRAME:
            break
        if frame.name() in SITE_ENTRIES:
            shown = frame.older() or frame
        elif frame.name() in LANE_ENTRIES:
            shown = frame
        frame = frame.older()
    return shown


def program_frame() -> gdb.Frame:
    return first_shown(gdb.selected_frame())


class _Argument(NamedTuple):
    name: str
    number: int

    def symbol(self) -> str:
        return self.name

    def value(self) -> gdb.Value:
        return gdb.Value(self.number)


class _KernelFrame(FrameDecorator):
    """Shows a lane's place, in the stead of the frames that are running it."""

    def __init__(self, base: FrameDecorator, lane: lanes.Lane) -> None:
        super().__init__(base)
        self._place = lane.place()
        self._arguments = [_Argument("lane", lane.number), _Argument("rank", lane.get("view.rank"))]

    def function(self) -> str:
        return self._place.function

    def address(self) -> None:
        return None

    def filename(self) -> str | None:
        return self._place.file

    def line(self) -> int | None:
        return self._place.line

    def frame_args(self) -> list[_Argument]:
        return self._arguments

    def frame_locals(self) -> None:
        return None


class _Filter:
    name, priority, _is_allowed = "pim", 100, True

    @property
    def enabled(self) -> bool:
        """Any filter changes the look of every frame, so this one is on only if it has work."""
        found = simulator.find() if self._is_allowed else None
        if not found or gdb.selected_thread().is_running():
            return False
        frame: gdb.Frame | None = gdb.newest_frame()
        for _ in range(2 * DEEPEST):
            if frame and frame.name() in SITE_ENTRIES + LANE_ENTRIES:
                return True
            frame = frame.older() if frame else None
        return False

    @enabled.setter
    def enabled(self, is_allowed: bool) -> None:
        self._is_allowed = is_allowed

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        frames = iter(frames)
        found = simulator.find()
        lane = lanes.current(found) if found else None
        starts_stack = True
        for decorated in frames:
            frame = decorated.inferior_frame()
            if found and starts_stack:
                if lane and frame == gdb.newest_frame():
                    yield _KernelFrame(decorated, lane)
                hidden = first_shown(frame).level() - frame.level()
                decorated = next(islice(chain([decorated], frames), hidden, None), decorated)
            starts_stack = decorated.inferior_frame().type() == gdb.SIGTRAMP_FRAME
            yield decorated


def register() -> None:
    gdb.frame_filters[_Filter.name] = _Filter()
    gdb.execute(f"skip -rfunction ^({'|'.join(LANE_ENTRIES)})$", to_string=True)
