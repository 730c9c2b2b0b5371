"""usage: klayout -b -r new_markers.py -rd before=FILE -rd after=FILE -rd layer=L
                  -rd rule=NM -rd area=UM2 [-rd lef=FILE]

Counts the width, space and area markers, and the shorts, that `after` has and `before` lacks. The
files are GDSII, with `layer` as 67/20, or DEF, with `layer` a name.
"""
import os
import sys

import pya


def read(path):
    options = pya.LoadLayoutOptions()
    if "lef" in globals():
        config = options.lefdef_config
        config.lef_files, config.read_lef_with_def, config.dbu = [os.path.abspath(lef)], False, 0.0005
        config.macro_resolution_mode = 1
        # Shapes with unlike properties would not merge.
        config.net_property_name = config.pin_property_name = config.instance_property_name = None
        options.lefdef_config = config
    layout = pya.Layout()
    layout.read(path, options)
    wanted = [i for i in layout.layer_indexes() if layer in (
        f"{layout.get_info(i).layer}/{layout.get_info(i).datatype}", layout.get_info(i).name.split(".")[0])]
    cells = layout.top_cells() if "lef" in globals() else layout.each_cell()
    regions = {}
    for cell in cells:
        regions[cell.name] = pya.Region()
        for index in wanted:
            regions[cell.name].insert(cell.begin_shapes_rec(index))
        regions[cell.name].merge()
    return regions, layout.dbu


def markers(region, dbu):
    least = round(float(rule) / 1000 / dbu)
    return (region.width_check(least).polygons(1), region.space_check(least).polygons(1),
            region.with_area(0, round(float(area) / dbu**2), False))


(old, dbu), (new, _) = read(before), read(after)
edited = fresh = shorts = 0
for name, region in new.items():
    original = old[name.split("__v")[0]]
    if (region ^ original).is_empty():
        continue
    edited += 1
    fresh += sum((marks - known.sized(2)).count()
                 for marks, known in zip(markers(region, dbu), markers(original, dbu)))
    shorts += original.count() - region.interacting(original).count()
print(f"{edited} edited, {fresh} new markers, {shorts} shorts", flush=True)
sys.exit(1) if fresh or shorts or not edited else None
