#!/usr/bin/env python3
"""usage: critical_path.py LEF,... LIBERTY DEF...

Prints, for each DEF, its longest path in ns by OpenSTA. The netlist and the SPEF come from the DEF's
text and the LEF's resistances and capacitances, by none of fabveil's code. Each net is one pi
section: all its resistance, with half of its capacitance at either end. Ports drive ideally, and
paths end at ports and flip-flops.
"""
import gzip
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Pin = tuple[str, str]


def text(path: str) -> str:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", errors="replace") as file:
        return file.read()


def figure(body: str, words: str) -> float:
    found = re.search(rf"(?m)^\s*{words}\s+([-+.\deE]+)\s*;", body)
    return float(found[1]) if found else 0


def entries(source: str, section: str) -> list[list[str]]:
    body = re.search(rf"(?ms)^\s*{section}\s+\d+\s*;(.*?)^\s*END\s+{section}", source)
    return [entry.split()[1:] for entry in body[1].split(";") if entry.split()] if body else []


class Library:
    def __init__(self, lef: str, liberty: str) -> None:
        self.layers = dict(re.findall(r"(?ms)^LAYER\s+(\S+)\s*$(.*?)^END\s+\1", lef))
        self.vias = {name: max(figure(self.layers.get(layer, ""), "RESISTANCE") for layer in re.findall(r"LAYER\s+(\S+)", body))
                     for name, body in re.findall(r"(?ms)^VIA\s+(\S+)(.*?LAYER.*?)^END\s+\1", lef)}
        self.outputs = {(macro, pin) for macro, body in re.findall(r"(?ms)^MACRO\s+(\S+)(.*?)^END\s+\1\s", lef)
                        for pin, rest in re.findall(r"(?s)\bPIN\s+(\S+)(.*?)END\s+\1\s", body) if re.search(r"DIRECTION\s+OUTPUT", rest)}
        self.cells = set(re.findall(r'\bcell\s*\(\s*"?([^\s")]+)', liberty))

    def parasitics(self, words: list[str], units: int) -> tuple[float, float]:
        """The ohms and picofarads of a net's wiring."""
        ohms = picofarads = 0.0
        for path in re.split(r"\b(?:ROUTED|FIXED|NEW)\b", " ".join(words))[1:]:
            path = re.sub(r"RECT \([^)]*\)", "", path)
            layer = self.layers[path.split()[0]]
            width, x, y = figure(layer, "WIDTH"), None, None
            ohms += sum(self.vias.get(word, 0) for word in path.split())
            for a, b in re.findall(r"\( (\S+) (\S+)", path):
                new_x, new_y = x if a == "*" else int(a), y if b == "*" else int(b)
                length = 0 if x is None else (abs(new_x - x) + abs(new_y - y)) / units
                ohms += figure(layer, "RESISTANCE RPERSQ") * length / width
                picofarads += length * (figure(layer, "CAPACITANCE CPERSQDIST") * width + 2 * figure(layer, "EDGECAPACITANCE"))
                x, y = new_x, new_y
        return ohms, picofarads


class Design:
    """Instances, nets and ports are named by number, so that nothing needs an escape."""

    def __init__(self, source: str, library: Library) -> None:
        units = int(re.search(r"MICRONS\s+(\d+)", source)[1])
        cells = {words[0]: (f"c{i}", words[1]) for i, words in enumerate(entries(source, "COMPONENTS")) if words[1] in library.cells}
        self.masters = dict(cells.values())
        self.nets: dict[str, tuple[list[Pin], bool, bool, float, float]] = {}
        for i, words in enumerate(entries(source, "NETS")):
            listed = re.findall(r"\( (\S+) (\S+) \)", " ".join(words).split(" + ")[0])
            pins = [(cells[owner][0], pin) for owner, pin in listed if owner in cells]
            pins.sort(key=lambda pin: (self.masters[pin[0]], pin[1]) not in library.outputs)
            if pins and not {"POWER", "GROUND"} & set(words):
                is_driven = (self.masters[pins[0][0]], pins[0][1]) in library.outputs
                has_port = not is_driven or any(owner == "PIN" for owner, _ in listed)
                self.nets[f"n{i}"] = (pins, is_driven, has_port, *library.parasitics(words, units))

    def verilog(self) -> Iterator[str]:
        yield "module top ({});".format(", ".join(name for name, net in self.nets.items() if net[2]))
        connections = defaultdict(list)
        for name, (pins, is_driven, has_port, _, _) in self.nets.items():
            yield f"{'wire' if not has_port else 'output' if is_driven else 'input'} {name};"
            for cell, pin in pins:
                connections[cell].append(f".{pin}({name})")
        yield from (f"{self.masters[cell]} {cell} ({', '.join(pins)});" for cell, pins in connections.items())
        yield "endmodule"

    def spef(self) -> Iterator[str]:
        yield from ('*SPEF "IEEE 1481-1998"', '*DESIGN "top"', '*DATE ""', '*VENDOR ""', '*PROGRAM ""', '*VERSION ""',
                    '*DESIGN_FLOW "PIN_CAP NONE"', "*DIVIDER /", "*DELIMITER :", "*BUS_DELIMITER [ ]",
                    "*T_UNIT 1 NS", "*C_UNIT 1 PF", "*R_UNIT 1 OHM", "*L_UNIT 1 HENRY")
        for name, (pins, is_driven, has_port, ohms, picofarads) in self.nets.items():
            nodes = [f"{cell}:{pin}" for cell, pin in pins]
            yield f"*D_NET {name} {picofarads:.9f}\n*CONN"
            yield from (f"*I {node} {'O' if is_driven and node == nodes[0] else 'I'}" for node in nodes)
            if has_port:
                yield f"*P {name} {'O' if is_driven else 'I'}"
                nodes.insert(len(nodes) if is_driven else 0, name)
            yield f"*CAP\n1 {nodes[0]} {picofarads / 2:.9f}\n2 {name}:1 {picofarads / 2:.9f}\n*RES\n1 {nodes[0]} {name}:1 {ohms + 0.01:.4f}"
            yield from (f"{i} {name}:1 {node} 0.01" for i, node in enumerate(nodes[1:], 2))
            yield "*END"


SCRIPT = """read_liberty cells.lib
read_verilog top.v
link_design top
read_spef top.spef
create_clock -name ideal -period 1000
if {[llength [all_registers -clock_pins]]} {create_clock -name ideal -period 1000 [all_registers -clock_pins]}
set_input_delay 0 -clock ideal [all_inputs]
set_output_delay 0 -clock ideal [all_outputs]
report_checks -path_delay max -group_count 1 -digits 5
"""


def critical_path(design: Design, folder: Path) -> float:
    (folder / "top.v").write_text("\n".join(design.verilog()) + "\n")
    (folder / "top.spef").write_text("\n".join(design.spef()) + "\n")
    (folder / "script").write_text(SCRIPT)
    report = subprocess.run(["sta", "-no_splash", "-exit", "script"], cwd=folder, check=True, text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    arrivals = re.findall(r"(?m)^\s*([\d.]+)\s+data arrival time", report)
    if not arrivals or "Error" in report:
        sys.exit(report)
    return max(map(float, arrivals))


def main(lefs: str, liberty: str, *layouts: str) -> None:
    cells = text(liberty)
    library = Library("\n".join(map(text, lefs.split(","))), cells)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "cells.lib").write_text(cells)
        print(*(critical_path(Design(text(path), library), Path(folder)) for path in layouts))


if __name__ == "__main__":
    main(*sys.argv[1:])
