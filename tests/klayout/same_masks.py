"""Fails unless some GDSII files together cover what another does, by XOR on every layer.

usage: klayout -b -r same_masks.py -rd whole=A.gds -rd parts=B.gds,C.gds
Prints the layers of each part, a line each. No layer may be in two parts.
"""
import pya

arguments = globals()  # where KLayout puts each -rd


def masks_of(path):
    layout = pya.Layout()
    layout.read(path)
    masks = {}
    for index in layout.layer_indexes():
        info, region = layout.get_info(index), pya.Region()
        region.insert(layout.top_cell().begin_shapes_rec(index))  # fails if there are two tops
        if not region.is_empty():
            masks[info.layer, info.datatype] = region
    return round(layout.dbu, 9), masks


unit, whole = masks_of(arguments["whole"])
together = {}
for part in arguments["parts"].split(","):
    own_unit, masks = masks_of(part)
    assert own_unit == unit, f"{part} has another unit"
    assert not masks.keys() & together.keys(), f"{part} shares a layer"
    together |= masks
    print(*(f"{number}/{datatype}" for number, datatype in sorted(masks)))
assert whole and whole.keys() == together.keys(), f"only one has {whole.keys() ^ together.keys()}"
for layer, region in whole.items():
    difference = region ^ together[layer]
    assert difference.is_empty(), f"{layer} differs in {difference.count()} places: {difference[0]}"
