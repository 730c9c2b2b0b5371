"""usage: klayout -b -r deck_faults.py -rd process=NAME -rd before=GDS -rd after=GDS -rd decks=FOLDER

Abuts the cells that `after` has changed, runs the process's public decks on them, and extracts each.
Prints the faults that the same cells of `before` do not have. README.md here says where the decks are.
"""
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pya

Layer = tuple[int, int]
Fault = tuple[str, str]  # the rule, and the place


class Process(NamedTuple):
    deck: str
    input_variable: str
    report_variable: str
    switches: str
    outline: Layer
    active: Layer
    poly: Layer
    wiring: list[Layer]  # contact, metal, via, metal
    labels: Layer


FULL = "feol=true beol=true offgrid=true thr=1"
PROCESSES = {
    "nangate45": Process("drc_freepdk45.lydrc", "input", "output", "topcell=ROWS",
                         (235, 0), (1, 0), (9, 0), [(10, 0), (11, 0), (12, 0), (13, 0)], (11, 0)),
    "sky130hd": Process("sky130A_mr.drc", "input", "report", f"top_cell=ROWS seal=false {FULL}",
                        (81, 4), (65, 20), (66, 20), [(66, 44), (67, 20), (67, 44), (68, 20)], (67, 5)),
    "gf180": Process("gf180mcuC_mr.drc", "input", "report",
                     f"topcell=ROWS run_mode=flat metal_level=5LM metal_top=9K mim_option=B {FULL}",
                     (0, 0), (22, 0), (30, 0), [(33, 0), (34, 0), (35, 0), (36, 0)], (34, 10)),
    "sg13g2": Process("sg13g2_maximal.lydrc", "in_gds", "report_file", "cell=ROWS density=false filler=false",
                      (189, 4), (1, 0), (5, 0), [(6, 0), (8, 0), (19, 0), (10, 0)], (8, 25)),
}
GIVEN: dict[str, str] = globals()
PROCESS, DECKS = PROCESSES[GIVEN["process"]], Path(GIVEN["decks"]).resolve()
CELLS_IN_ROW = 12


def shapes(cell: pya.Cell, layer: Layer) -> pya.Region:
    return pya.Region(cell.begin_shapes_rec(cell.layout().layer(*layer)))


def abutted(library: pya.Layout, names: list[str]) -> pya.Cell:
    """Each cell as drawn and then mirrored, with other neighbours, in rows that share their rails."""
    rows, corner = library.create_cell("ROWS"), pya.Point()
    places = [(name, False) for name in names] + [(name, True) for name in names[::2] + names[1::2]]
    for index, (name, mirrored) in enumerate(places):
        cell = library.cell(name)
        size, (row, column) = shapes(cell, PROCESS.outline).bbox(), divmod(index, CELLS_IN_ROW)
        if column == 0:
            corner = pya.Point(0, row * size.height())
        turn = pya.Trans(pya.Trans.M90 if mirrored else pya.Trans.R0) * pya.Trans(pya.Trans.M0 if row % 2 else pya.Trans.R0)
        rows.insert(pya.CellInstArray(cell.cell_index(), pya.Trans(corner - size.transformed(turn).p1) * turn))
        corner.x += size.width()
    rows.flatten(False)
    return rows


def klayout_faults(gds: Path) -> Iterator[Fault]:
    deck, report = gds.with_name(PROCESS.deck), gds.with_suffix(".lyrdb")
    # Older KLayouts lack this option, which only excuses markers.
    deck.write_text((DECKS / PROCESS.deck).read_text().replace("@engine.without_touching_corners", "@engine.euclidian"))
    variables = [f"{PROCESS.input_variable}={gds}", f"{PROCESS.report_variable}={report}", *PROCESS.switches.split()]
    subprocess.run(["klayout", "-b", "-r", str(deck), *(word for text in variables for word in ("-rd", text))],
                   check=True, stdout=subprocess.DEVNULL)
    found = pya.ReportDatabase("")
    found.load(str(report))
    for item in found.each_item():
        yield found.category_by_id(item.category_id()).name(), " ".join(map(str, item.each_value()))


def magic_faults(gds: Path) -> Iterator[Fault]:
    commands = ["drc off", f"gds read {gds.name}", "load ROWS", "select top cell", "drc style drc(full)",
                "drc euclidean on", "drc on", "drc check", "drc catchup",
                "dict for {rule places} [drc listall why] {foreach place $places {puts fault|$rule|$place}}",
                "puts finished", "quit -noprompt"]
    gds.with_suffix(".tcl").write_text("\n".join(commands) + "\n")
    lines = subprocess.run([os.environ.get("MAGIC", "magic"), "-dnull", "-noconsole", "-T", str(DECKS / "sky130A.tech"),
                            str(gds.with_suffix(".tcl"))], cwd=gds.parent, check=True, text=True,
                           stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout.splitlines()
    if "finished" not in lines:
        raise RuntimeError("Magic stopped early; set MAGIC to one of 8.3.411 or later")
    for line in lines:
        if line.startswith("fault|"):
            _, rule, place = line.split("|")
            yield rule, place


def nitride_cut_faults(rows: pya.Cell) -> Iterator[Fault]:
    """sky130's licon.15, which is in neither deck."""
    on_poly = shapes(rows, PROCESS.wiring[0]) & shapes(rows, PROCESS.poly)
    for bare in (on_poly.sized(round(0.1 / rows.layout().dbu)) - shapes(rows, (95, 20))).each():
        yield "licon.15", str(bare)


def rule_faults(library: pya.Layout, names: list[str]) -> set[Fault]:
    rows = abutted(library, names)
    with tempfile.TemporaryDirectory() as folder:
        gds = Path(folder, "rows.gds")
        rows.write(str(gds))
        faults = set(klayout_faults(gds))
        if GIVEN["process"] == "sky130hd":
            faults |= {*magic_faults(gds), *nitride_cut_faults(rows)}
    return faults


def nets(cell: pya.Cell) -> set[tuple[str, ...]]:
    """Each net as its pin names and the transistor terminals on it, which are named by the gate's place."""
    extractor = pya.LayoutToNetlist(pya.RecursiveShapeIterator(cell.layout(), cell, []))
    active, poly, *wiring = (extractor.make_polygon_layer(cell.layout().layer(*layer), str(layer))
                             for layer in (PROCESS.active, PROCESS.poly, *PROCESS.wiring))
    diffusion = active - poly
    extractor.extract_devices(pya.DeviceExtractorMOS3Transistor("MOS"), {"SD": diffusion, "G": active & poly, "P": poly})
    extractor.connect(diffusion)
    extractor.connect(diffusion, wiring[0])
    for lower, upper in zip([poly, *wiring], wiring):
        extractor.connect(lower)
        extractor.connect(lower, upper)
    extractor.connect(wiring[-1])
    extractor.connect(wiring[1], extractor.make_text_layer(cell.layout().layer(*PROCESS.labels), "labels"))
    extractor.extract_netlist()
    return {(net.name, *sorted(f"{end.device().trans} {end.terminal_def().name}" for end in net.each_terminal()))
            for net in extractor.netlist().circuit_by_name(cell.name).each_net() if net.name or net.terminal_count()}


def main() -> None:
    before, after = pya.Layout(), pya.Layout()
    before.read(GIVEN["before"])
    after.read(GIVEN["after"])
    names = sorted(cell.name for cell in after.each_cell() if cell.is_leaf() and any(
        not (shapes(cell, layer) ^ shapes(before.cell(cell.name), layer)).is_empty() for layer in PROCESS.wiring))
    faults = {("circuit", name) for name in names if nets(after.cell(name)) != nets(before.cell(name))}
    if names:
        faults |= rule_faults(after, names) - rule_faults(before, names)
    for rule, count in sorted(Counter(rule for rule, _ in faults).items()):
        print(f"{rule}: {count}")
    print(f"{len(names)} cells edited, {len(faults)} new faults", flush=True)
    if faults:
        sys.exit(1)


main()
