"""usage: klayout -b -r same_instances.py -rd lef=FILE -rd design=FILE -rd json=FILE -rd layer=NAME

Compares images of placed instances, as JSON Lines, with KLayout's reading of the LEF and DEF, cut at
each instance's outline. They may differ by slivers thinner than a pixel.
"""
import json as parser
import re
import sys

import pya

options = pya.LoadLayoutOptions()
options.lefdef_config.lef_files = [lef]
options.lefdef_config.read_lef_with_def = False
options.lefdef_config.dbu = 0.0005
options.lefdef_config.macro_resolution_mode = 1  # draw the macros, whatever their FOREIGN says
options.lefdef_config.instance_property_name = "name"
layout = pya.Layout()
layout.read(design, options)
top = layout.top_cell()
metal = pya.Region()
for index in layout.layer_indexes():
    name = layout.get_info(index).name
    if name == "OUTLINE":
        outline = index
    elif name.split(".")[0] == layer:
        metal.insert(top.begin_shapes_rec(index))
metal.merge()
boxes = {instance.property("name"): instance.bbox(outline) for instance in top.each_inst()}


def drawn(image, box):
    """The image's set pixels, centred on the box."""
    pixel, width, height = image["pixel"] // 500, image["width"], image["height"]
    bits, stride = bytes(image["bits"]["$u8"]), (width + 7) // 8
    region = pya.Region()
    for y in range(height):
        row = format(int.from_bytes(bits[y * stride:(y + 1) * stride], "little"), "b")[::-1]
        for run in re.finditer("1+", row):
            region.insert(pya.Box(run.start() * pixel, y * pixel, run.end() * pixel, (y + 1) * pixel))
    return region.moved(box.center().x - width * pixel // 2, box.center().y - height * pixel // 2)


images = [parser.loads(line) for line in open(json)]
wrong = []
for image in images:
    box = boxes[image["instance"]]
    if not (drawn(image, box) ^ (metal & box)).sized(-image["pixel"] // 1000).is_empty():
        wrong.append(image["instance"])
print(f"{len(wrong)} of {len(images)} instances differ", *wrong)
sys.exit(bool(wrong))
