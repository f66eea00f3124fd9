"""Disassembly, which pim-objdump does from the file that the code was loaded from."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from functools import lru_cache
from typing import NamedTuple

import gdb

from . import frames, lanes, simulator

_WINDOW_BYTES = 4096  # that one run of pim-objdump covers


class Section(NamedTuple):
    path: str
    name: str
    start: int


def _section_at(address: int) -> Section:
    rows = re.findall(
        r"^\s*(0x\w+) - (0x\w+) is (\.\S+)(?: in (.*))?$",
        gdb.execute("info files", to_string=True),
        re.MULTILINE,
    )
    for start, end, name, path in rows:
        if int(start, 16) <= address < int(end, 16):
            return Section(path or gdb.current_progspace().filename or "", name, int(start, 16))
    raise gdb.GdbError(f"No file holds the code at {address:#x}.")


def _tool() -> str:
    """That of the installation or build tree that this script or libpimsim is in; or any."""
    library = gdb.solib_name(simulator.stop_address() or 0)
    places = [os.path.join(os.path.dirname(__file__), "../../../../bin")]
    if library:
        places += [os.path.join(os.path.dirname(library), up) for up in ("../bin", "../../bin")]
    found = shutil.which("pim-objdump", path=os.pathsep.join(places + os.get_exec_path()))
    if not found:
        raise gdb.GdbError("Disassembly needs pim-objdump, which is not on PATH.")
    return found


@lru_cache(maxsize=64)
def _objdump(path: str, *options: str) -> str:
    command = [_tool(), *options, os.path.abspath(path)]
    # A pim-objdump that was built with pim-cc must not join the run that is being debugged.
    outside = {name: value for name, value in os.environ.items() if name != "PIM_SIM_CHANNEL"}
    run = subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=False, env=outside
    )
    if run.returncode:
        raise gdb.GdbError(run.stderr.strip() or "pim-objdump failed.")
    return run.stdout


def _disassemble(section: Section, start: int, end: int) -> dict[int, str]:
    options = ("-d", "--no-show-raw-insn", "-j", section.name)
    text = _objdump(section.path, *options, f"--start-address={start}", f"--stop-address={end}")
    rows = re.findall(r"^ *([0-9a-f]+):\t(.*)$", text, re.MULTILINE)
    return {int(address, 16): instruction for address, instruction in rows}


def host_code(start: int, end: int) -> dict[int, str]:
    """Host and PIM instructions, by their addresses in the process."""
    section = _section_at(start)
    row = re.search(rf"\d {re.escape(section.name)} +\w+ +(\w+)", _objdump(section.path, "-h"))
    if not row:
        raise gdb.GdbError(f"'{section.path}' has changed since it was loaded.")
    bias = section.start - int(row[1], 16)
    listed = _disassemble(section, start - bias, end - bias)
    return {address + bias: instruction for address, instruction in listed.items()}


def kernel_word(image: lanes.Image, address: int) -> str:
    return _disassemble(_section_at(image.code()), address, address + 1).get(address, "??")


_sites: dict[int, str] = {}


def _site_text(address: int) -> str | None:
    if address not in _sites:
        try:
            _sites.update(host_code(address, address + _WINDOW_BYTES))
        except gdb.GdbError:
            return None  # gdb's own text is still worth having.
    return _sites.get(address)


def _forget(event: object) -> None:
    _sites.clear()
    _objdump.cache_clear()


def register() -> None:
    gdb.events.new_objfile.connect(_forget)
    try:
        from gdb.disassembler import (
            DisassembleInfo,
            Disassembler,
            DisassemblerResult,
            builtin_disassemble,
            register_disassembler,
        )
    except ImportError:  # before gdb 13
        return

    class SiteNamer(Disassembler):
        """Adds the PIM instruction to a site's first line. The lengths must stay the host's."""

        def __call__(self, info: DisassembleInfo) -> DisassemblerResult | None:
            text = _site_text(info.address) if frames.is_site(info.address) else None
            if not text:
                return None
            host = builtin_disassemble(info)
            return DisassemblerResult(host.length, f"{host.string}  # {text}")

    register_disassembler(SiteNamer("pim"), "i386:x86-64")
