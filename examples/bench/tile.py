"""Lays copies of a routed DEF side by side, to make a design of any size.

usage: tile.py COLUMNS ROWS < DEF > DEF
Copies share no net. Rows and power wiring are left out.
"""
import re
import sys

NUMBER = r"-?\d+|\*"
POINT = re.compile(rf"\( ({NUMBER}) ({NUMBER}) ")
PLACEMENT = re.compile(rf"(?:(?<=PLACED )|(?<=FIXED )){POINT.pattern}")
NAME = re.compile(r"(^\s*- |\+ NET |\( PIN |\( (?![-\d*]))(\S+)", re.M)
TRACKS = re.compile(r"^TRACKS ([XY]) (-?\d+) (.*)", re.M)


def section(text: str, name: str) -> str:
    found = re.search(rf"^{name} \d+ ;\n(.*?)^END {name}", text, re.M | re.S)
    return found[1] if found else ""


def moved(text: str, pattern: re.Pattern[str], dx: int, dy: int) -> str:
    def shift(number: str, by: int) -> str:
        return number if number == "*" else str(int(number) + by)

    return pattern.sub(lambda point: f"( {shift(point[1], dx)} {shift(point[2], dy)} ", text)


def main(columns: int, rows: int, text: str) -> None:
    die = re.search(r"^DIEAREA \( 0 0 \) \( (\d+) (\d+) \)", text, re.M)
    if not die:
        sys.exit("tile.py: the DEF needs a rectangular DIEAREA that starts at the origin")
    width, height = int(die[1]), int(die[2])
    print(text[: die.start()] + f"DIEAREA ( 0 0 ) ( {columns * width} {rows * height} ) ;")
    for axis, first, rest in TRACKS.findall(text):
        count, size = (columns, width) if axis == "X" else (rows, height)
        for copy in range(count):
            print(f"TRACKS {axis} {int(first) + copy * size} {rest}")
    print(f"VIAS 0 ;\n{section(text, 'VIAS')}END VIAS")
    for name, points in (("COMPONENTS", PLACEMENT), ("PINS", PLACEMENT), ("NETS", POINT)):
        body = section(text, name)
        print(f"{name} {columns * rows * body.count(';')} ;")
        for tile in range(columns * rows):
            renamed = NAME.sub(rf"\1t{tile}_\2", body)
            print(moved(renamed, points, tile % columns * width, tile // columns * height), end="")
        print(f"END {name}")
    print("END DESIGN")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.stdin.read())
