"""usage: klayout -b -r random_layout.py -rd path=OUT.def

Writes a DEF of small random cases for tests/fixtures/drc/tech.lef, and prints "CASE RULE" for each
rule that KLayout finds broken on m1 or on the cuts. Lengths are in nanometres.
"""
import random

import pya

CASES_A_ROW, CASE_SIDE = 30, 5000
WIDTH, SPACING, CUT_SPACING, AREA, HOLE_AREA = 100, 100, 150, 50000, 60000
WIDE, RUN, WIDE_SPACING = 300, 500, 250
VIA_METAL, VIA_CUT = pya.Box(-80, -50, 80, 50), pya.Box(-50, -50, 50, 50)
# Two edges count even with another fault between them.
UNSHIELDED = False, pya.Region.Euclidian, None, None, None, False


def region_of(boxes: list[pya.Box]) -> pya.Region:
    return pya.Region([pya.Polygon(box) for box in boxes]) if boxes else pya.Region()


class Net:
    """A few boxes of m1, of which the first and the last are ports, and maybe a via or two."""

    def __init__(self, draw: random.Random, corner: pya.Vector) -> None:
        self.boxes: list[pya.Box] = []
        self.vias: list[pya.Vector] = []
        at = corner + pya.Vector(draw.randrange(1900, 3100, 10), draw.randrange(1900, 3100, 10))
        for _ in range(draw.randint(1, 4)):
            half = [draw.choice([40, 50, 50, 50, 60, 100, 150, 160, 200, 250]),
                    draw.randrange(50, 700, 10)]
            draw.shuffle(half)
            self.boxes.append(pya.Box(-half[0], -half[1], *half).moved(at))
            if draw.random() < 0.25:
                self.vias.append(at)
            at = at + pya.Vector(draw.randrange(-200, 200, 10), draw.randrange(-200, 200, 10))
        self.metal = region_of(self.boxes + [VIA_METAL.moved(via) for via in self.vias])

    def is_open(self) -> bool:
        if self.vias[1:]:
            return False  # has no ports, so that m2 need not be followed
        return bool(self.metal.merged(False, 0).interacting(pya.Region(self.boxes[0]))
                    .interacting(pya.Region(self.boxes[-1])).is_empty())

    def ports(self, name: str) -> list[str]:
        return [f"- {name}_{end} + NET {name} + LAYER m1 ( {box.left} {box.bottom} )"
                f" ( {box.right} {box.top} ) + PLACED ( 0 0 ) N ;"
                for end, box in enumerate([self.boxes[0], self.boxes[-1]]) if not self.vias[1:]]

    def entry(self, name: str) -> str:
        paths = [f"m1 ( 0 0 ) RECT ( {b.left} {b.bottom} {b.right} {b.top} )" for b in self.boxes]
        paths += [f"m1 ( {via.x} {via.y} ) v12" for via in self.vias]
        return f"- {name} + ROUTED {' NEW '.join(paths)} ;"


def is_near_wide(metal: pya.Region) -> bool:
    for polygon in metal.each():
        piece = pya.Region(polygon)
        wide = piece.sized(-WIDE // 2).sized(WIDE // 2)
        for edge in wide.edges().each():  # a run goes on past a step in the neighbour
            beside = pya.Edges(edge).extended_out(WIDE_SPACING) & (metal - piece)
            if any((run.bbox().width() if edge.dx() else run.bbox().height()) > RUN
                   for run in beside.merged().each()):
                return True
    return False


def broken_rules(nets: list[Net]) -> list[str]:
    metal = (nets[0].metal + nets[1].metal).merged()
    cuts = region_of([VIA_CUT.moved(via) for net in nets for via in net.vias]).merged()
    faults = {
        "short": not nets[0].metal.interacting(nets[1].metal).is_empty(),
        "open": any(net.is_open() for net in nets),
        "width": not metal.width_check(WIDTH, *UNSHIELDED).is_empty(),
        "spacing": not (metal.space_check(SPACING, *UNSHIELDED)
                        + cuts.space_check(CUT_SPACING)).is_empty(),
        "wide spacing": is_near_wide(metal),
        "least area": not metal.with_area(0, AREA, False).is_empty(),
        "enclosed area": not metal.holes().with_area(0, HOLE_AREA, False).is_empty(),
    }
    return [rule for rule, is_broken in faults.items() if is_broken]


def main(path: str) -> None:
    draw = random.Random(1)
    ports: list[str] = []
    entries: list[str] = []
    for case in range(CASES_A_ROW**2):
        corner = pya.Vector(case % CASES_A_ROW * CASE_SIDE, case // CASES_A_ROW * CASE_SIDE)
        nets = [Net(draw, corner), Net(draw, corner)]
        for number, net in enumerate(nets):
            ports += net.ports(f"n{case}_{number}")
            entries.append(net.entry(f"n{case}_{number}"))
        for rule in broken_rules(nets):
            print(case, rule)
    with open(path, "w") as file:
        print("DESIGN cases ;", "UNITS DISTANCE MICRONS 1000 ;", f"PINS {len(ports)} ;", *ports,
              "END PINS", f"NETS {len(entries)} ;", *entries, "END NETS", "END DESIGN",
              sep="\n", file=file)


main(globals()["path"])
