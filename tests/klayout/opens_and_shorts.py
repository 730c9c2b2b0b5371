"""usage: klayout -b -r opens_and_shorts.py -rd lef=FILE -rd folder=FOLDER

For each NAME.def.gz in the folder, compares the cell pins that touching shapes join with the DEF's
nets. All pins named vdd are one net, and so are all named gnd.
"""
import glob
import gzip
import os
import re
import sys
from collections import defaultdict

import pya

STACK = re.findall(r"(?m)^LAYER (\S+)", open(lef).read())


def joined_pins(path):
    options = pya.LoadLayoutOptions()
    config = options.lefdef_config
    config.lef_files, config.read_lef_with_def, config.macro_resolution_mode = [os.path.abspath(lef)], False, 1
    config.dbu, config.instance_property_name, config.pin_property_name = 0.005, "instance", "pin"
    layout = pya.Layout()
    layout.read(path, options)
    top = max(layout.top_cells(), key=lambda cell: cell.child_instances())
    index = {layout.get_info(i).name: i for i in layout.layer_indexes()}
    extractor, stack = pya.LayoutToNetlist("top", layout.dbu), []
    for name in STACK:
        region = pya.Region()
        for layer in {name, f"{name}.PIN", f"{name}.OBS"} & index.keys():
            region.insert(top.begin_shapes_rec(index[layer]))
        region.remove_properties()
        extractor.register(region, name)
        extractor.connect(region)
        if stack:
            extractor.connect(stack[-1], region)
        stack.append(region)
    extractor.extract_netlist()
    nets = defaultdict(set)
    for instance in top.each_inst():
        for shape in instance.cell.shapes(index[f"{STACK[0]}.PIN"]).each():
            net, pin = extractor.probe_net(stack[0], instance.trans * shape.bbox().center()), shape.property("pin")
            nets[net.cluster_id].add(pin if pin in ("vdd", "gnd") else f"{instance.property('instance')} {pin}")
    return sorted(map(sorted, nets.values()))


def declared_pins(path):
    section = re.search(r"(?ms)^NETS(.*)^END NETS", gzip.open(path, "rt").read())[1]
    nets = defaultdict(set, vdd={"vdd"}, gnd={"gnd"})
    for name, pins in re.findall(r"(?m)^- (\S+)([^+;]*)", section):
        nets[name] |= set(re.findall(r"\( (?!PIN )(\S+ \S+) \)", pins))
    return sorted(sorted(pins) for pins in nets.values() if pins)


paths = sorted(glob.glob(f"{glob.escape(folder)}/*.def.gz"))
faulty = [os.path.basename(path) for path in paths if joined_pins(path) != declared_pins(path)]
print(f"{len(paths)} designs, {len(faulty)} with opens or shorts", *faulty, flush=True)
sys.exit(1) if faulty else None
