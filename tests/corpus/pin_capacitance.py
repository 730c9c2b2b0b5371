"""Compares the capacitance that cell2lib adds to each pin with what Magic extracts.

usage: pin_capacitance.py MAGIC TECHNOLOGY STOCK.gds EDITED.gds EDITED.lib
Fails if an estimate is off by more than a third of Magic's figure, or for a small figure by more
than FLOOR.
"""
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

FLOOR = 10.0  # aF, or about 0.5% of a small gate's input

Loads = dict[tuple[str, str], float]  # aF by cell and pin


def estimates(path: str) -> Loads:
    """Of all pins of the cells in which some pin has a comment."""
    loads: Loads = {}
    for cell in re.split(r"\bcell ?\(", Path(path).read_text().replace('"', "")):
        if "/* fabveil:" in cell:
            for pin, load in re.findall(r"\bpin ?\((\w+)\) ?{\s*(?:/\* fabveil: (\S+) fF)?", cell):
                loads.setdefault((cell[: cell.index(")")], pin), float(load or 0) * 1000)
    return loads


def node_loads(extraction: str) -> dict[str, float]:
    """Each node's capacitance to the substrate and to all other nodes."""
    totals: dict[str, float] = defaultdict(float)
    for name, value in re.findall(r'^node "(.*?)" \S+ (\S+)', extraction, re.M):
        totals[name] += float(value)
    for one, other, value in re.findall(r'^cap "(.*?)" "(.*?)" (\S+)', extraction, re.M):
        totals[one] += float(value)
        totals[other] += float(value)
    return totals


def magic_loads(magic: str, technology: str, gds: str, cells: list[str]) -> Loads:
    script = f"drc off; gds read {{{Path(gds).resolve()}}}\n"
    script += "".join(f"load {cell}; extract all\n" for cell in cells) + "quit -noprompt\n"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([magic, "-dnull", "-noconsole", "-T", Path(technology).resolve()], input=script,
                       cwd=folder, text=True, capture_output=True, check=True)
        return {(cell, pin): load for cell in cells
                for pin, load in node_loads(Path(folder, f"{cell}.ext").read_text()).items()}


def main(magic: str, technology: str, stock: str, edited: str, liberty: str) -> None:
    told = estimates(liberty)
    cells = sorted({cell for cell, _ in told})
    old, new = (magic_loads(magic, technology, gds, cells) for gds in (stock, edited))
    pairs = {pin: (load, new[pin] - old[pin]) for pin, load in told.items() if pin in old}
    faults = [pin for pin, (ours, true) in pairs.items() if abs(ours - true) > max(abs(true) / 3, FLOOR)]
    for pin in faults:
        print(*pin, "is given {:.0f} aF, and Magic finds {:.0f}".format(*pairs[pin]))
    errors = [abs(ours / true - 1) for ours, true in pairs.values() if abs(true) >= 3 * FLOOR]
    print(f"{len(cells)} cells, {len(pairs)} pins, {len(faults)} faults; {len(errors)} pins change by "
          f"{3 * FLOOR:.0f} aF or more, with errors of {statistics.median(errors):.1%} in the median and "
          f"{max(errors):.1%} at most")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
