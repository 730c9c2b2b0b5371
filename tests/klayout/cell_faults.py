"""usage: klayout -b -r cell_faults.py -rd before=FILE -rd after=FILE

Judges edited cells under the FreePDK45 rules, with KLayout's own geometry. NAME__vN is compared
with NAME. Prints "CELL: fault" for each fault that the unedited cell lacks; exits 1 if there is
one, or if no cell was edited.
"""
import sys
from collections.abc import Iterator

import pya

ACTIVE, POLY, CONTACT, METAL, OUTLINE = 1, 9, 10, 11, 235
NM = 10  # working units in a nanometre
WIDE_RULES = ((90, 300, 90), (270, 900, 270))  # width, length, space


def holding(region: pya.Region, width: int, height: int) -> pya.Region:
    """The parts in which a rectangle of this many nanometres fits."""
    dx, dy = width * NM // 2 - 1, height * NM // 2 - 1
    return region.sized(-dx, -dy, 2).sized(dx, dy, 2)


class Cell:
    def __init__(self, cell: pya.Cell) -> None:
        layout = cell.layout()
        scale = pya.ICplxTrans(layout.dbu * 1000 * NM)
        self.active, self.poly, self.contact, self.metal, self.outline = (
            pya.Region(cell.begin_shapes_rec(layout.layer(number, 0))).transformed(scale).merged()
            for number in (ACTIVE, POLY, CONTACT, METAL, OUTLINE))
        self.labels = [(shape.text_string, scale * shape.text_pos.to_p())
                       for shape in cell.shapes(layout.layer(METAL, 0)).each() if shape.is_text()]

    def padded(self, dx: int, dy: int) -> pya.Region:
        return pya.Region([cut for cut in self.contact.each()
                           if (pya.Region(cut.bbox().enlarged(dx * NM, dy * NM)) - self.metal).is_empty()])

    def wide_markers(self) -> dict[str, pya.Region]:
        """The rails run on into the neighbours, whose own wide metal may be 35 from the outline."""
        box = self.outline.bbox()
        rails = (self.metal & pya.Region(box.enlarged(0, 200 * NM))) - pya.Region(box.enlarged(-1, 200 * NM))
        metal = (self.metal + (rails.sized(900 * NM, 0, 2) - pya.Region(box.enlarged(0, 200 * NM)))).merged()
        found = {}
        for width, length, space in WIDE_RULES:
            edges = holding(metal, width, width).edges().with_length(length * NM, None, False)
            found[f"space of metal {width} wide"] = edges.space_check(space * NM).polygons(1)
            found[f"margin of metal {width} wide"] = edges.extended_in(1) - self.outline.sized((35 - space) * NM)
        return found

    def markers(self) -> dict[str, pya.Region]:
        metal, contact, poly = self.metal, self.contact, self.poly
        return self.wide_markers() | {
            "metal width": metal.width_check(65 * NM).polygons(1),
            "metal space": metal.space_check(65 * NM).polygons(1),
            "metal margin": metal - self.outline.sized(-35 * NM),
            "contact size": contact.interacting(contact.edges().with_length(65 * NM, True)),
            "contact space": contact.space_check(75 * NM).polygons(1),
            "contact margin": contact - self.outline.sized(-40 * NM),
            "contact enclosure": contact.not_inside(self.active.sized(-5 * NM) + poly.sized(-5 * NM)),
            "contact to poly": contact.not_inside(poly).separation_check(poly, 35 * NM).polygons(1),
            "contact on a gate": contact.overlapping(poly & self.active),
            "contact overhang": contact - self.padded(35, 0) - self.padded(0, 35),
            "grid": (metal + contact).grid_check(25, 25).polygons(1),
        }

    def nets(self) -> set[frozenset[str]]:
        """Which pieces of diffusion, pieces of poly and pins are joined."""
        pieces = {f"{kind} {piece.bbox()}": pya.Region(piece)
                  for kind, region in (("diffusion", self.active - self.poly), ("poly", self.poly))
                  for piece in region.each_merged()}
        nets = [{name} for name in pieces]
        for wire in self.metal.each_merged():
            cuts = self.contact.interacting(pya.Region(wire))
            joined = {name for name, piece in pieces.items() if not piece.interacting(cuts).is_empty()}
            joined |= {name for name, at in self.labels if wire.inside(at)}
            nets = [net for net in nets if not net & joined] + [joined.union(*(net for net in nets if net & joined))]
        return {frozenset(net) for net in nets if net}


def faults(old: Cell, new: Cell) -> Iterator[str]:
    known = old.markers()
    yield from (rule for rule, marks in new.markers().items() if not (marks - known[rule].sized(NM)).is_empty())
    if not (old.metal - new.metal).is_empty():
        yield "metal removed"
    if old.nets() != new.nets():
        yield "connectivity"


def read(path: str) -> dict[str, Cell]:
    layout = pya.Layout()
    layout.read(path)
    return {cell.name: Cell(cell) for cell in layout.each_cell()}


originals, edited, found = read(before), 0, 0
for name, new in sorted(read(after).items()):
    old = originals[name.split("__v")[0]]
    if not ((old.metal ^ new.metal) + (old.contact ^ new.contact)).is_empty():
        edited += 1
        for fault in faults(old, new):
            found += 1
            print(f"{name}: {fault}", flush=True)
sys.exit(1) if found or not edited else None
