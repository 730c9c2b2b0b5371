"""usage: regular.py SHAPE CELLS > regular.def

A grid of Nangate45 gates in which every net reaches metal4. The shapes are:
  chain     each inverter drives the next one in its row
  line      the same, in a single row
  reversed  each drives the one before
  shuffled  one chain, through the grid in random order
  mesh      each NAND drives the one to its right and the one above
  fanout    each inverter of the first column drives the rest of its row
  star      one inverter drives all the others
  comb      the last one does, from a trunk on metal3 to which half of them stay joined
"""

import random
import sys
from collections.abc import Callable

STEP_X, STEP_Y = 1520, 2800
PIN_X = {"A": 220, "A1": 900, "A2": 220, "ZN": 560}
Point = tuple[int, int]
Sink = tuple[int, str]
Nets = dict[int, list[Sink]]


def chain(order: list[int]) -> Nets:
    return {driver: [(sink, "A")] for driver, sink in zip(order, order[1:])}


def mesh(count: int, columns: int) -> Nets:
    nets: Nets = {}
    for cell in range(count):
        if cell % columns:
            nets.setdefault(cell - 1, []).append((cell, "A2"))
        if cell >= columns:
            nets.setdefault(cell - columns, []).append((cell, "A1"))
    return nets


def fanout(count: int, size: int) -> Nets:
    return {
        driver: [(sink, "A") for sink in range(driver + 1, min(driver + size, count))]
        for driver in range(0, count - 1, size)
    }


def daisy_wires(stops: list[Point]) -> list[str]:
    stacks = [f"metal1 ( {x} {y} ) via1_4 via2_5 via3_2" for x, y in stops]
    return stacks + [f"metal4 ( {x} {y} ) ( * {v} ) ( {u} * )" for (x, y), (u, v) in zip(stops, stops[1:])]


def comb_wires(stops: list[Point]) -> list[str]:
    wires = [f"metal3 ( 0 0 ) ( * {stops[0][1] + 800} )"]
    wires += [f"metal3 ( 0 {y + 800} ) ( {x} * )" for y, x in {y: x for x, y in sorted(stops)}.items()]
    for i, (x, y) in enumerate(stops):
        drop = f"via3_2 ( * {y + 800} ) via3_2" if i % 2 else f"( * {y + 800} )"
        wires.append(f"metal1 ( {x} {y} ) via1_4 via2_5 {drop}")
    return wires


def main(shape: str, count: int) -> None:
    columns = count if shape == "line" else int((count * STEP_Y / STEP_X) ** 0.5)
    cells = list(range(count))
    shapes: dict[str, Callable[[], Nets]] = {
        "chain": lambda: chain(cells),
        "line": lambda: chain(cells),
        "reversed": lambda: chain(cells[::-1]),
        "shuffled": lambda: chain(random.Random(1).sample(cells, count)),
        "mesh": lambda: mesh(count, columns),
        "fanout": lambda: fanout(count, columns),
        "star": lambda: fanout(count, count),
        "comb": lambda: {count - 1: [(cell, "A") for cell in cells[:-1]]},
    }
    nets = shapes[shape]()

    def place(cell: int) -> Point:
        return cell % columns * STEP_X, cell // columns * STEP_Y

    def pin(cell: int, name: str) -> Point:
        x, y = place(cell)
        return x + PIN_X[name], y + 1200

    print(f"VERSION 5.8 ;\nDESIGN {shape} ;\nUNITS DISTANCE MICRONS 2000 ;")
    print(f"DIEAREA ( 0 0 ) ( {columns * STEP_X} {place(count - 1)[1] + STEP_Y} ) ;")
    print(f"COMPONENTS {count} ;")
    for cell in cells:
        x, y = place(cell)
        print(f"- u{cell} {'NAND2_X1' if shape == 'mesh' else 'INV_X1'} + PLACED ( {x} {y} ) N ;")
    print(f"END COMPONENTS\nNETS {len(nets)} ;")
    for driver, sinks in nets.items():
        stops = [pin(driver, "ZN")] + [pin(*sink) for sink in sinks]
        wires = comb_wires(stops) if shape == "comb" else daisy_wires(stops)
        print(f"- n{driver} ( u{driver} ZN )", *(f"( u{cell} {name} )" for cell, name in sinks))
        print("  + ROUTED", "\n  NEW ".join(wires), ";")
    print("END NETS\nEND DESIGN")


main(sys.argv[1], int(sys.argv[2]))
