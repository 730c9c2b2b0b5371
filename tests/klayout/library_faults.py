"""usage: klayout -b -r library_faults.py -rd library=STEM [-rd least_crossings=N] [-rd abutting=REGEX]

Judges STEM.gds by STEM.lib, STEM.rules and STEM.lef. Prints each fault, then how many there are. A pin must lie
on N crossings of tracks, or on two. The cells that match REGEX, or all, are also judged side by side.
"""
import itertools
import os
import re
import sys

import pya

LEAST_CROSSINGS = int(globals().get("least_crossings", 2))
RULES, LAYERS = {}, {}
for words in (line.split("#")[0].split() for line in open(f"{library}.rules")):
    if words[:1] == ["layer"]:
        LAYERS[words[1]] = tuple(map(int, words[2].split("/")))
    elif len(words) == 2:
        RULES[words[0]] = words[1]
layout = pya.Layout()
layout.read(f"{library}.gds")
CELLS = list(layout.each_cell())
ABUTTING = [cell for cell in CELLS if re.fullmatch(globals().get("abutting", ".*"), cell.name)]


def region(cell, name):
    return pya.Region(cell.begin_shapes_rec(layout.layer(*LAYERS[name]))).merged()


def labels(cell):
    return [shape.text for shape in cell.shapes(layout.layer(*LAYERS["metal1"])).each() if shape.is_text()]


def transistors(cell):
    """Each as (the gate's level that turns it on, gate, source, drain)."""
    extractor = pya.LayoutToNetlist(pya.RecursiveShapeIterator(layout, cell, []))
    on = {name: extractor.make_polygon_layer(layout.layer(*number), name) for name, number in LAYERS.items()}
    for kind, well in ("n", "pwell"), ("p", "nwell"):
        active = on["active"] & on[f"{kind}implant"] & on[well]
        diffusion = active - on["poly"]
        extractor.extract_devices(pya.DeviceExtractorMOS3Transistor(kind),
                                  {"SD": diffusion, "G": active & on["poly"], "P": on["poly"]})
        on[kind] = diffusion
    for name in "n", "p", "poly", "metal1":
        extractor.connect(on[name])
        extractor.connect(on[name], on["contact"])
    extractor.connect(on["metal1"], extractor.make_text_layer(layout.layer(*LAYERS["metal1"]), "labels"))
    extractor.extract_netlist()
    circuit = extractor.netlist().circuit_by_name(cell.name)
    return [(device.device_class().name == "n",
             *(device.net_for_terminal(device.device_class().terminal_id(end)).expanded_name() for end in "GSD"))
            for device in circuit.each_device()]


def drivers(net, devices, levels):
    """The supplies that conducting transistors join to the net."""
    reached = [net]
    for node in reached:
        if node not in ("vdd", "gnd"):
            reached += {end for on, gate, *ends in devices if levels.get(gate, False) == on and node in ends
                        for end in ends} - set(reached)
    return {"vdd", "gnd"} & set(reached)


def settle(devices, levels, output):
    """Updates the levels. Gives the output's, or None if it floats or the supplies are shorted."""
    nets = sorted({end for device in devices for end in device[2:]} - {"vdd", "gnd"})
    for _ in nets:
        before = dict(levels)
        for net in nets:
            if len(found := drivers(net, devices, levels)) == 1:
                levels[net] = found == {"vdd"}
        if levels == before:
            break
    shorted = any(len(drivers(net, devices, levels)) == 2 for net in nets)
    return levels[output] if drivers(output, devices, levels) and not shorted else None


def value(function, levels):
    return bool(eval(function.replace("!", "~"), {}, {name: int(level) for name, level in levels.items()}) & 1)


def function_faults():
    groups = dict(re.findall(r"(?s)\bcell \((\w+)\)(.*?)(?=\bcell \(|\Z)", open(f"{library}.lib").read()))
    for cell in CELLS:
        group, devices, levels = groups[cell.name], transistors(cell), {}
        inputs = re.findall(r"pin \((\w+)\) {[^{}]*direction : input", group)
        said = dict(re.findall(r'(function|next_state|clocked_on) : "(.*?)"', group))
        if "function" not in said:
            yield from [f"{cell.name} has transistors and no function"] if devices else []
            continue
        output = re.search(r"pin \((\w+)\) {[^{}]*direction : output", group)[1]
        if "clocked_on" not in said:
            for case in itertools.product((False, True), repeat=len(inputs)):
                levels = dict(zip(inputs, case))
                if settle(devices, dict(levels), output) != value(said["function"], levels):
                    yield f"{cell.name} is wrong at {levels}"
            continue
        # After one cycle of the clock, every order of six changes of one input.
        clock = said["clocked_on"]
        for changes in itertools.product(inputs, repeat=6):
            levels, state = dict.fromkeys(inputs, False), None
            settle(devices, levels, output)
            for name in (clock, *changes):
                levels[name] = not levels[name]
                if name == clock and levels[clock]:
                    state = value(said["next_state"], levels)
                if settle(devices, levels, output) != value(said["function"], {"IQ": state}):
                    yield f"{cell.name} is wrong after {changes}"


def abutted():
    """Two rows that share a rail, in which each side of each cell meets each side of every cell."""
    top, x = layout.create_cell("rows"), 0
    for a, b in itertools.combinations_with_replacement(ABUTTING, 2):
        for cell, mirrored in (b, False), (a, False), (b, True), (a, True), (b, False):
            width = region(cell, "outline").bbox().width()
            place = pya.Trans(pya.Trans.M90, x + width, 0) if mirrored else pya.Trans(x, 0)
            for row in pya.Trans.R0, pya.Trans.M0:
                top.insert(pya.CellInstArray(cell.cell_index(), pya.Trans(row) * place))
            x += width
    return top


def markers(cell):
    metal, contact, active, poly = (region(cell, RULES[name]) for name in ("metal", "contact", "active", "poly"))
    rule = {name: round(float(text) / 1000 / layout.dbu) for name, text in RULES.items() if text[0].isdigit()}
    size, overhang = rule["contact-size"], rule["contact-overhang"]
    yield "grid", (metal + contact).grid_check(rule["grid"], rule["grid"])
    yield "metal-width", metal.width_check(rule["metal-width"])
    yield "metal-space", metal.space_check(rule["metal-space"])
    yield "metal-area", metal.with_area(0, round(float(RULES["metal-area"]) / layout.dbu**2), False)
    yield "contact-size", contact - contact.rectangles().with_bbox_min(size, False).with_bbox_max(size, False)
    yield "contact-space", contact.space_check(rule["contact-space"])
    yield "contact-overhang", (contact.overlapping((contact.sized(overhang, 0, 2) - metal).sized(overhang + 1, 0, 2))
                               & contact.overlapping((contact.sized(0, overhang, 2) - metal).sized(0, overhang + 1, 2)))
    yield "contact-inside", contact.sized(rule["contact-inside"]) - (active ^ poly)
    yield "contact-to-poly", (contact & active).sized(rule["contact-to-poly"]) & poly


def rule_faults():
    for cell in [*CELLS, abutted()]:
        yield from (f"{cell.name} breaks {name}" for name, found in markers(cell) if not found.is_empty())


def abstract_faults():
    options = pya.LoadLayoutOptions()
    config = options.lefdef_config
    config.dbu, config.pin_property_name, config.macro_resolution_mode = layout.dbu, "pin", 1
    lef = pya.Layout()
    lef.read(os.path.abspath(f"{library}.lef"), options)
    index = {lef.get_info(i).name: i for i in lef.layer_indexes()}
    pitch = round(float(re.search(r"PITCH (\S+)", open(f"{library}.lef").read())[1]) / layout.dbu)
    for cell in CELLS:
        macro, metal, outline = lef.cell(cell.name), region(cell, "metal1"), region(cell, "outline").bbox()
        pins = {}
        for shape in macro.shapes(index["metal1.PIN"]).each():
            pins.setdefault(shape.property("pin"), pya.Region()).insert(shape.polygon)
        drawn = sum(pins.values(), pya.Region(macro.shapes(index["metal1.OBS"])))
        if not (drawn ^ metal).is_empty() or macro.bbox_per_layer(index["OUTLINE"]) != outline:
            yield f"{cell.name} has other metal or another outline"
        named = {text.string: metal.interacting(pya.Region(text.bbox().enlarged(1, 1))) for text in labels(cell)}
        crossings = pya.Region([pya.Polygon(pya.Box(x - 1, y - 1, x + 1, y + 1))
                                for x in range(pitch // 2, outline.right, pitch)
                                for y in range(pitch // 2, outline.top, pitch)])
        for name in sorted(pins.keys() | named.keys()):
            if not (pins.get(name, pya.Region()) ^ named.get(name, pya.Region())).is_empty():
                yield f"{cell.name}/{name} is not the metal under its label"
            elif name not in ("vdd", "gnd") and crossings.inside(pins[name]).count() < LEAST_CROSSINGS:
                yield f"{cell.name}/{name} lies on too few crossings of tracks"


faults = [*function_faults(), *rule_faults(), *abstract_faults()]
print(*faults, f"{len(CELLS)} cells, {len(faults)} faults", sep="\n", flush=True)
sys.exit(1) if faults else None
