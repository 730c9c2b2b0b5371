"""usage: klayout -b -r random_edits.py -rd gds=FILE -rd json=FILE -rd cells=A,B -rd count=N

Makes N variants with random edits, legal or not, under the nangate45 rules. Writes them as images
for drcfilter (edited.json, from the images in `json`), and as KLayout applies them (before.gds and
after.gds).
"""
import json as parser
import random

import pya

NM, PM = 10, 100  # database units in a nanometre; picometres in a database unit
random.seed(1)
source = pya.Layout()
source.read(gds)
names = cells.split(",")
source.delete_cells([c.cell_index() for c in source.each_cell() if c.name not in names])
source.write("before.gds")
METAL, CONTACT = source.layer(11, 0), source.layer(10, 0)


def length(least, most):
    return random.randrange(least, most + 1, 5) * NM + (10 if random.random() < 0.01 else 0)


def anywhere(cell, width, height):
    x, y = length(20, cell.bbox().right // NM - 180), length(90, 1250)
    return pya.Box(x, y, x + width, y + height)


def island(cell):
    tries = [anywhere(cell, length(60, 110), length(60, random.choice([110, 400]))) for _ in range(40)]
    metal = pya.Region(cell.shapes(METAL))
    clear = [b for b in tries if metal.interacting(pya.Region(b.enlarged(45 * NM, 45 * NM))).is_empty()]
    return (clear or tries)[0], None, None


def tab(cell):
    edges = pya.Region(cell.shapes(METAL)).edges().each()
    edge = random.choice([e for e in edges if 0 < e.p1.y + e.p2.y < 2800 * NM])
    along, start = edge.d() * (1 / edge.length()), length(-20, edge.length() // NM)
    start = random.choice([0, start])
    end = random.choice([edge.length() + 65 * NM * (start == edge.length()), start + length(50, 150)])
    corner = edge.p1 + along * end + pya.Vector(-along.y, along.x) * length(5, random.choice([30, 90]))
    return pya.Box(edge.p1 + along * start, corner), None, None


def stock_contact(cell):
    return random.choice([shape.bbox() for shape in cell.shapes(CONTACT).each()])


def padded(contact):
    return random.choice([None, contact.enlarged(35 * NM, 0), contact.enlarged(0, 35 * NM)])


def dummy(cell):
    near = stock_contact(cell).moved(random.choice([0, 0, 190, -190]) * NM, length(-300, 300))
    if any(near == shape.bbox() for shape in cell.shapes(CONTACT).each()):
        return dummy(cell)  # it would change nothing
    near.right += random.choice([0] * 19 + [5 * NM])
    return padded(near), near, None


def move(cell):
    old = stock_contact(cell)
    new = old.moved(random.choice([0, length(-10, 10)]), length(5, 60) * random.choice([1, -1]))
    return padded(new), new, old


def drop(cell):
    return None, None, stock_contact(cell)


def column(boxes):
    return {"$i32": [v * PM for b in boxes for v in ((b.left, b.bottom, b.right, b.top) if b else [0] * 4)]}


def apply(cell, edits):
    for shape in list(cell.shapes(CONTACT).each()):
        if any(removed and removed == shape.bbox() for _, _, removed in edits):
            shape.delete()
    for metal, contact, _ in edits:
        for layer, box in ((METAL, metal), (CONTACT, contact)):
            if box:
                cell.shapes(layer).insert(box)


records = [parser.loads(line) for line in open(json)]
images = {r["name"]: r for r in records if r["type"] == "image"}
made = []
for number in range(1, int(count) + 1):
    cell = source.cell(random.choice(names))
    makers = random.choices([island, tab, tab, dummy, move, drop], k=random.choice([1, 1, 2]))
    edits = [maker(cell) for maker in makers]
    variant = source.create_cell(f"{cell.name}__v{number}")
    variant.copy_shapes(cell)
    apply(variant, edits)
    metal, contact, removed = map(column, zip(*edits))
    made.append(images[cell.name] | {
        "variant": number, "stage": "proposed", "edit_metal": metal, "edit_contact": contact,
        "edit_removed": removed, "edit_kinds": ["contact" if m is dummy else m.__name__ for m in makers]})
source.write("after.gds")
with open("edited.json", "w") as file:
    for record in [r for r in records[:-1] if r["type"] != "image"] + made + records[-1:]:
        print(parser.dumps(record), file=file)
