"""Turns a cell's picture into rectangles on the layers of the demo process, in nanometres."""
from collections.abc import Iterator
from typing import NamedTuple

from cells import Cell

STEP = 240  # of the pictures' grid
PITCH = 2 * STEP  # of gates, sites and tracks: even columns and odd rows lie on tracks
TOP_ROW = 18  # the rails lie on this row and on row 0, and a picture fills rows 2 to 16
HEIGHT = TOP_ROW * STEP + PITCH
MIDDLE = TOP_ROW // 2 * STEP  # where the wells meet
NMOS_ROWS, PMOS_ROWS = range(2, 6), range(13, 17)
WIRE, RAIL, CONTACT, GATE, POLY_PAD, DIFFUSION, END_CAP = 120, 360, 80, 100, 140, 200, 120
WELL_OVERHANG = 120


class Point(NamedTuple):
    x: int
    y: int


class Rect(NamedTuple):
    x0: int
    y0: int
    x1: int
    y1: int


def centre(column: int, row: int) -> Point:
    """Below its top row the PMOS is stretched by a track, since holes are the slower carriers."""
    return Point((column + 1) * STEP, row * STEP + (PITCH if row >= PMOS_ROWS[-1] else 0))


def stroke(start: Point, end: Point, width: int) -> Rect:
    """From the lower left point to the upper right one, with half the width all round."""
    half = width // 2
    return Rect(start.x - half, start.y - half, end.x + half, end.y + half)


class Drawing:
    def __init__(self, cell: Cell) -> None:
        lines = cell.picture.split()
        marks = {(column, TOP_ROW - 2 - i): mark for i, line in enumerate(lines)
                 for column, mark in enumerate(line) if mark != "."}
        self.width = (len(lines[0]) + 1) * STEP
        self.nets = {place: mark.lower() for place, mark in marks.items()}
        self.contacts = [place for place, mark in marks.items() if mark.isupper()]
        self.gates = [(column, row) for column, row in self.contacts
                      if row not in NMOS_ROWS and row not in PMOS_ROWS]

    def fingers(self, net: str) -> int:
        return sum(self.nets[gate] == net for gate in self.gates)

    def via_site(self, net: str) -> Point:
        """The crossing of tracks on a net that is nearest to the cell's middle."""
        sites = [centre(column, row) for (column, row), found in self.nets.items()
                 if found == net and column % 2 == 0 and row % 2 == 1]
        return min(sites, key=lambda site: abs(site.y - MIDDLE))

    def label(self, net: str) -> Point:
        if net in "vg":
            return Point(self.width // 2, HEIGHT if net == "v" else 0)
        return self.via_site(net)

    def metal(self, net: str) -> Iterator[Rect]:
        """The net's rail, if it has one, and each of its straight runs."""
        places = {place for place, found in self.nets.items() if found == net}
        if net in "vg":
            y = self.label(net).y
            yield Rect(0, y - RAIL // 2, self.width, y + RAIL // 2)
            rows = (TOP_ROW - 1, TOP_ROW) if net == "v" else (0, 1)
            places |= {(column, row) for column, _ in places for row in rows}
        for column, row in sorted(places):
            for dx, dy in (1, 0), (0, 1):
                length = 0
                while (column + (length + 1) * dx, row + (length + 1) * dy) in places:
                    length += 1
                if length and (column - dx, row - dy) not in places:
                    yield stroke(centre(column, row), centre(column + length * dx, row + length * dy), WIRE)

    def active(self) -> Iterator[Rect]:
        """A strip of each kind under each run of neighbouring gates."""
        gates = {column for column, _ in self.gates}
        firsts = sorted(column - 1 for column in gates if column - 2 not in gates) or [0]
        lasts = sorted(column + 1 for column in gates if column + 2 not in gates) or [0]
        for first, last in zip(firsts, lasts):
            for rows in NMOS_ROWS, PMOS_ROWS:
                yield stroke(centre(first, rows[0]), centre(last, rows[-1]), DIFFUSION)

    def poly(self) -> Iterator[Rect]:
        bottom = NMOS_ROWS[0] * STEP - DIFFUSION // 2 - END_CAP
        for gate in self.gates:
            at = centre(*gate)
            yield Rect(at.x - GATE // 2, bottom, at.x + GATE // 2, HEIGHT - bottom)
            yield stroke(at, at, POLY_PAD)

    def layers(self) -> dict[str, list[Rect]]:
        beyond = WELL_OVERHANG
        lower, upper = Rect(0, 0, self.width, MIDDLE), Rect(0, MIDDLE, self.width, HEIGHT)
        return {
            "nwell": [Rect(-beyond, MIDDLE, self.width + beyond, HEIGHT + beyond)],
            "pwell": [Rect(-beyond, -beyond, self.width + beyond, MIDDLE)],
            "active": list(self.active()),
            "nimplant": [lower if self.gates else upper],
            "pimplant": [upper if self.gates else lower],
            "poly": list(self.poly()),
            "contact": [stroke(centre(*place), centre(*place), CONTACT) for place in self.contacts],
            "metal1": [rect for net in sorted(set(self.nets.values())) for rect in self.metal(net)],
            "outline": [Rect(0, 0, self.width, HEIGHT)],
        }
