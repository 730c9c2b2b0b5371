"""usage: klayout -b -r same_cells.py -rd gds=FILE -rd json=FILE

Compares the cells that lib2cell read, as JSON Lines, with KLayout's reading of the same GDSII.
A slanted or round edge becomes stairs, so there they may differ by `slack` nm.
"""
import json as parser
import sys

import pya

layout = pya.Layout()
layout.read(gds)
unit = round(layout.dbu * 1e6)
records = [parser.loads(line) for line in open(json)]
library = next(r for r in records if r["type"] == "library")
layers = list(zip(library["layer_numbers"]["$i32"], library["layer_datatypes"]["$i32"]))
cells = {r["name"]: r for r in records if r["type"] == "cell"}


def differs(cell, ours):
    regions = {}
    rects = ours["shape_rects"]["$i32"]
    for i, layer in enumerate(ours["shape_layers"]["$i32"]):
        box = pya.Box(*(v // unit for v in rects[4 * i:4 * i + 4]))
        regions.setdefault(layers[layer], pya.Region()).insert(box)
    for index in layout.layer_indexes():
        info = layout.get_info(index)
        theirs = pya.Region(cell.begin_shapes_rec(index)).merged()
        difference = theirs ^ regions.pop((info.layer, info.datatype), pya.Region())
        if not difference.is_empty():
            slanted = theirs.edges().with_angle(0, True).with_angle(90, True)
            reach = max(int(slack) * 1000 // unit, theirs.bbox().height() // 200, 2)
            if not (difference - slanted.extended(reach, reach, reach, reach, False)).is_empty():
                return info
    return next(iter(regions), None)


faults = large = 0
for cell in layout.each_cell():
    if cell.is_ghost_cell() or cell.is_proxy():
        continue
    ours = cells.get(cell.name)
    if ours and "beyond" in ours["frozen"]:
        large += 1
        continue
    fault = differs(cell, ours) if ours else "missing"
    if fault:
        faults += 1
        print(cell.name, fault)
print(f"{layout.cells()} cells, {large} too large, {faults} differ", flush=True)
sys.exit(1) if faults else None
