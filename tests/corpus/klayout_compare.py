"""Prints where a design that was split at its top layer differs from KLayout's reading of its DEF.

usage: klayout -b -r klayout_compare.py -rd arguments=STREAM,DEF,LEF[,LEF...]
"""
import array
import os
from collections import defaultdict
from itertools import chain
from typing import Any, Iterable, Iterator

import msgpack
import pya

Row = dict[str, Any]
Design = dict[str, list[Row]]
TYPE_CODES = {"u8": "B", "i32": "i", "f32": "f"}
PIN_SUFFIX = ".CELL"


def column(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    ((kind, data),) = value.items()
    return array.array(TYPE_CODES[kind], data)


def read_design(path: str) -> Design:
    design: Design = defaultdict(list)
    with open(path, "rb") as file:
        for record in msgpack.Unpacker(file):
            rows = design[record.pop("type")]
            if record.pop("rows", None) is None:
                rows.append(record)
            else:
                rows.extend(dict(zip(record, row)) for row in zip(*map(column, record.values())))
    return design


def box(row: Row, member: str) -> Any:
    return pya.Box(*(row[f"{member}.{edge}"] for edge in ("x0", "y0", "x1", "y1")))


def patches(design: Design, row: Row, member: str) -> Iterator[tuple[str, Any]]:
    first = row[f"{member}.first"]
    for patch in design["patches"][first : first + row[f"{member}.count"]]:
        layer = design["layers"][patch["layer"]]
        yield layer["cut_name" if patch["is_cut"] else "name"], box(patch, "rect")


def wire_metal(wire: Row) -> Any:
    line, half = box(wire, "line"), wire["width"] // 2
    low, high = wire["reach_low"], wire["reach_high"]
    if line.height() == 0:
        return pya.Box(line.left - low, line.bottom - half, line.right + high, line.top + half)
    return pya.Box(line.left - half, line.bottom - low, line.right + half, line.top + high)


def our_wiring(design: Design) -> Iterator[tuple[str, Any]]:
    for wire in design["wires"]:
        yield design["layers"][wire["layer"]]["name"], wire_metal(wire)
    kinds = [list(patches(design, kind, "shapes")) for kind in design["via_kinds"]]
    for via in design["vias"] + design["supply_vias"]:
        for layer, shape in kinds[via["kind"]]:
            yield layer, shape.moved(via["at.x"], via["at.y"])
    for owners, member in [("fragments", "patches"), ("pins", "shapes"),
                           ("supplies", "patches"), ("supplies", "port_shapes")]:
        for owner in design[owners]:
            yield from patches(design, owner, member)


def load(path: str, lefs: list[str], units: int) -> Any:
    options = pya.LoadLayoutOptions()
    config = options.lefdef_config
    # KLayout refuses a second definition, and sky130's merged LEF has these cells already.
    repeats = ("__decap_12.lef.gz", "__fakediode_2.lef.gz")
    config.lef_files = [os.path.abspath(lef) for lef in lefs if not lef.endswith(repeats)]
    config.read_lef_with_def = False
    config.dbu = 1 / units
    config.macro_resolution_mode = 1  # the LEF's shapes, even for a FOREIGN cell
    config.produce_obstructions = config.produce_blockages = config.produce_fills = False
    config.pins_suffix, config.lef_pins_suffix = "", PIN_SUFFIX
    config.pins_datatype, config.lef_pins_datatype = 0, 9
    layout = pya.Layout()
    layout.read(path, options)
    return layout


def regions_of(shapes: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    regions: dict[str, Any] = defaultdict(pya.Region)
    for layer, shape in shapes:
        regions[layer].insert(shape)
    return regions


def their_region(layout: Any, cell: Any, layer: str) -> Any:
    region = pya.Region()
    for index in layout.layer_indexes():
        if layout.get_info(index).name == layer:
            region.insert(cell.begin_shapes_rec(index))
    return region


def wiring_differences(design: Design, layout: Any, top: Any) -> Iterator[tuple[str, Any]]:
    ours = regions_of(our_wiring(design))
    for layer in [layer[name] for layer in design["layers"] for name in ("name", "cut_name")]:
        yield f"wiring on {layer}", ours[layer] ^ their_region(layout, top, layer)


def pin_differences(design: Design, layout: Any) -> Iterator[tuple[str, Any]]:
    for master in design["masters"]:
        cell, first = layout.cell(master["name"]), master["first_terminal"]
        terminals = design["terminals"][first : first + master["terminal_count"]]
        shapes = [shape for terminal in terminals for shape in patches(design, terminal, "shapes")]
        # KLayout leaves a macro's ORIGIN to its instances, so the outline may start elsewhere.
        corner = their_region(layout, cell, "OUTLINE").bbox().p1
        for layer, ours in regions_of(shapes).items():
            ours = ours.moved(corner.x, corner.y)
            # KLayout also has the supply pins, which touch no signal pin.
            theirs = their_region(layout, cell, layer + PIN_SUFFIX).merged().overlapping(ours)
            yield f"pins of {master['name']} on {layer}", ours ^ theirs


def placement_differences(design: Design, layout: Any, top: Any) -> Iterator[tuple[str, Any]]:
    """Each cell must be there, and each wired pin where KLayout's placement takes its shapes."""
    outlines = {master["name"]: their_region(layout, layout.cell(master["name"]), "OUTLINE").bbox()
                for master in design["masters"]}
    theirs = {(each.cell.name, each.trans * outlines[each.cell.name], each.trans.rot):
              each.trans * pya.Trans(outlines[each.cell.name].p1)
              for each in top.each_inst() if each.cell.name in outlines}
    ours = [(design["masters"][cell["master"]]["name"], box(cell, "box"), cell["orientation"])
            for cell in design["cells"]]
    yield "cells", pya.Region([outline for _, outline, _ in {*ours} ^ {*theirs}])
    hulls = [pya.Region([shape for _, shape in patches(design, terminal, "shapes")]).bbox()
             for terminal in design["terminals"]]
    yield "pins' places", pya.Region([
        box(pin, "box") for pin in design["pins"] if pin["cell"] >= 0
        and box(pin, "box") != theirs.get(ours[pin["cell"]], pya.Trans()) * hulls[pin["terminal"]]])


def main(stream: str, path: str, *lefs: str) -> None:
    design = read_design(stream)
    try:
        layout = load(path, list(lefs), design["design"][0]["units"])
    except RuntimeError as error:
        print(f"{path}: KLayout cannot read it: {str(error).split(' (line')[0]}")
        return
    top = layout.cell(design["design"][0]["name"]) or layout.cell("TOP")
    for what, difference in chain(wiring_differences(design, layout, top),
                                  pin_differences(design, layout),
                                  placement_differences(design, layout, top)):
        if not difference.is_empty():
            # KLayout's own order differs from one machine to the next.
            first = min((polygon.bbox() for polygon in difference.each()),
                        key=lambda box: (box.left, box.bottom, box.right, box.top))
            print(f"{path}: {what}: {difference.count()} differences, such as {first}")


main(*globals()["arguments"].split(","))
