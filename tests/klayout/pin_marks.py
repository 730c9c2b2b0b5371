"""usage: run pin_marks.py library=GDS [marked=GDS]

With `marked`, writes there the demo library with a mark on 8/2 over each of its pins. Otherwise prints how many
marks leave the metal, and how many labels have none.
"""
import pya

layout = pya.Layout()
layout.read(library)
METAL, MARK = layout.layer(8, 0), layout.layer(8, 2)
stray = bare = 0
for cell in layout.each_cell():
    metal = pya.Region(cell.begin_shapes_rec(METAL)).merged()
    labels = pya.Texts(cell.begin_shapes_rec(METAL))
    if "marked" in globals():
        cell.shapes(MARK).insert(metal.interacting(labels))
    marks = pya.Region(cell.begin_shapes_rec(MARK))
    stray += (marks - metal).count()
    bare += labels.not_interacting(marks).count()
if "marked" in globals():
    layout.write(marked)
print(f"{stray} stray marks, {bare} bare labels")
