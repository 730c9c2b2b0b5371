"""usage: python3 generate.py FOLDER

Writes demo.lef, demo.lib and demo.gds there, from the pictures in cells.py.
"""
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cells import CELLS, DFF, PIN_NAMES, Cell
from drawing import HEIGHT, PITCH, Drawing, Rect

NOTICE = "The demo library of fabveil, for an invented process. Written by generate.py."
INPUTS, OUTPUTS = "abcdk", "yq"


def pins(drawing: Drawing, among: Iterable[str]) -> list[str]:
    return [net for net in among if net in drawing.nets.values()]


# LEF


class Metal(NamedTuple):
    pitch: int
    width: int
    space: int
    area: float  # µm²
    resistance: float  # Ω a square
    area_capacitance: float  # aF/µm²
    edge_capacitance: float  # aF/µm


class Via(NamedTuple):
    cut: int
    space: int
    resistance: float  # Ω
    below: tuple[int, int]  # the pad's width and height
    above: tuple[int, int]


METALS = [
    Metal(PITCH, 120, 100, 0.04, 0.14, 42, 46),
    Metal(PITCH, 200, 160, 0.06, 0.09, 24, 41),
    Metal(PITCH, 200, 160, 0.06, 0.09, 16, 37),
    Metal(PITCH, 200, 160, 0.06, 0.09, 12, 34),
    Metal(PITCH, 200, 160, 0.06, 0.09, 9, 32),
    Metal(2 * PITCH, 320, 320, 0.10, 0.035, 7, 39),
]
# Each pad above metal1 has its layer's least area, so that vias can be stacked.
VIAS = [
    Via(100, 140, 5.5, (140, 140), (200, 320)),
    Via(140, 180, 3.2, (200, 320), (320, 200)),
    Via(140, 180, 3.2, (320, 200), (200, 320)),
    Via(140, 180, 3.2, (200, 320), (320, 200)),
    Via(160, 240, 1.8, (320, 200), (320, 320)),
]


def microns(*lengths: int) -> str:
    return " ".join(f"{length / 1000:.3f}" for length in lengths)


def centred(width: int, height: int) -> str:
    return f"RECT {microns(-width // 2, -height // 2, width // 2, height // 2)} ;"


def direction(number: int) -> str:
    return "HORIZONTAL" if number % 2 else "VERTICAL"


def lef_metal(number: int, metal: Metal) -> str:
    return f"""LAYER metal{number}
  TYPE ROUTING ;
  DIRECTION {direction(number)} ;
  PITCH {microns(metal.pitch)} ;
  OFFSET {microns(PITCH // 2)} ;
  WIDTH {microns(metal.width)} ;
  SPACING {microns(metal.space)} ;
  AREA {metal.area} ;
  RESISTANCE RPERSQ {metal.resistance} ;
  CAPACITANCE CPERSQDIST {metal.area_capacitance / 1e6:.6f} ;
  EDGECAPACITANCE {metal.edge_capacitance / 1e6:.6f} ;
END metal{number}
"""


def lef_cut(number: int, via: Via) -> str:
    return f"""LAYER via{number}
  TYPE CUT ;
  WIDTH {microns(via.cut)} ;
  SPACING {microns(via.space)} ;
END via{number}
"""


def lef_via(number: int, via: Via) -> str:
    """The router's via, and the rule for arrays of cuts in the power grid."""
    name, pitch = f"via{number}{number + 1}", via.cut + via.space
    enclosure = (min(via.below) - via.cut) // 2
    return f"""VIA {name} DEFAULT
  RESISTANCE {via.resistance} ;
  LAYER metal{number} ;
    {centred(*via.below)}
  LAYER via{number} ;
    {centred(via.cut, via.cut)}
  LAYER metal{number + 1} ;
    {centred(*via.above)}
END {name}

VIARULE {name}_array GENERATE
  LAYER metal{number} ;
    ENCLOSURE {microns(enclosure, enclosure)} ;
  LAYER metal{number + 1} ;
    ENCLOSURE {microns(enclosure, enclosure)} ;
  LAYER via{number} ;
    {centred(via.cut, via.cut)}
    SPACING {microns(pitch)} BY {microns(pitch)} ;
END {name}_array
"""


def lef_shapes(rects: Iterable[Rect]) -> str:
    return "      LAYER metal1 ;\n" + "".join(f"        RECT {microns(*rect)} ;\n" for rect in rects)


def lef_pin(drawing: Drawing, net: str) -> str:
    way = "INPUT" if net in INPUTS else "OUTPUT" if net in OUTPUTS else "INOUT"
    use = {"v": "POWER", "g": "GROUND", "k": "CLOCK"}.get(net, "SIGNAL")
    abutment = "    SHAPE ABUTMENT ;\n" if way == "INOUT" else ""
    return f"""  PIN {PIN_NAMES[net]}
    DIRECTION {way} ;
    USE {use} ;
{abutment}    PORT
{lef_shapes(drawing.metal(net))}    END
  END {PIN_NAMES[net]}
"""


def lef_macro(cell: Cell) -> str:
    drawing = Drawing(cell)
    body = "".join(lef_pin(drawing, net) for net in pins(drawing, PIN_NAMES))
    if inner := sorted(set(drawing.nets.values()) - PIN_NAMES.keys()):
        body += f"  OBS\n{lef_shapes(rect for net in inner for rect in drawing.metal(net))}  END\n"
    return f"""MACRO {cell.name}
  CLASS {"CORE" if cell.function else "CORE SPACER"} ;
  FOREIGN {cell.name} 0.000 0.000 ;
  ORIGIN 0.000 0.000 ;
  SIZE {microns(drawing.width)} BY {microns(HEIGHT)} ;
  SYMMETRY X Y ;
  SITE core ;
{body}END {cell.name}
"""


def lef() -> Iterator[str]:
    yield f"""# {NOTICE}
VERSION 5.7 ;
BUSBITCHARS "[]" ;
DIVIDERCHAR "/" ;

UNITS
  DATABASE MICRONS 1000 ;
END UNITS

MANUFACTURINGGRID 0.005 ;
"""
    for number, metal in enumerate(METALS, 1):
        yield lef_metal(number, metal)
        if number <= len(VIAS):
            yield lef_cut(number, VIAS[number - 1])
    yield from (lef_via(number, via) for number, via in enumerate(VIAS, 1))
    yield f"""SITE core
  CLASS CORE ;
  SYMMETRY Y ;
  SIZE {microns(PITCH)} BY {microns(HEIGHT)} ;
END core
"""
    yield from map(lef_macro, CELLS)
    yield "END LIBRARY\n"


# Liberty, in ns, pF and kΩ. A cell is a fixed delay for each stage, and a resistor.

GATE_CAPACITANCE, RESISTANCE, STAGE_DELAY, SETUP, HOLD = 0.0028, 3.0, 0.025, 0.12, 0.01
SLEWS, LOADS = (0.02, 0.2, 1.0), (0.002, 0.05, 0.4)
LONGEST_RC = 0.6  # sets each output's maximum load


def quoted(values: Iterable[float]) -> str:
    return '"' + ", ".join(f"{value:.4f}" for value in values) + '"'


def liberty_table(name: str, fixed: float, by_slew: float, by_load: float) -> str:
    rows = (quoted(fixed + by_slew * slew + by_load * load for load in LOADS) for slew in SLEWS)
    values = ", \\\n            ".join(rows)
    return f"""        {name} (slew_by_load) {{
          values ( \\
            {values});
        }}
"""


def liberty_arc(cell: Cell, net: str) -> str:
    tables = ""
    for edge, resistance in ("rise", RESISTANCE / cell.drive), ("fall", 0.6 * RESISTANCE / cell.drive):
        tables += liberty_table(f"cell_{edge}", STAGE_DELAY * cell.stages, 0.15, 0.7 * resistance)
        tables += liberty_table(f"{edge}_transition", STAGE_DELAY, 0.2 / cell.stages, 1.4 * resistance)
    return f"""      timing () {{
        related_pin : "{PIN_NAMES[net]}";
        timing_sense : {cell.sense};
        timing_type : {"rising_edge" if cell is DFF else "combinational"};
{tables}      }}
"""


def liberty_constraint(kind: str, time: float) -> str:
    tables = "".join(f"""        {edge}_constraint (scalar) {{
          values ({quoted([time])});
        }}
""" for edge in ("rise", "fall"))
    return f"""      timing () {{
        related_pin : "CLK";
        timing_type : {kind}_rising;
{tables}      }}
"""


def liberty_input(drawing: Drawing, net: str) -> str:
    more = {"k": "      clock : true;\n",
            "d": liberty_constraint("setup", SETUP) + liberty_constraint("hold", HOLD)}
    return f"""    pin ({PIN_NAMES[net]}) {{
      direction : input;
      capacitance : {GATE_CAPACITANCE * drawing.fingers(net):.4f};
{more.get(net, "")}    }}
"""


def liberty_cell(cell: Cell) -> str:
    drawing = Drawing(cell)
    inputs = pins(drawing, INPUTS)
    body = "".join(liberty_input(drawing, net) for net in inputs)
    if cell is DFF:
        body = '    ff (IQ, IQN) {\n      next_state : "D";\n      clocked_on : "CLK";\n    }\n' + body
    for output in pins(drawing, OUTPUTS):
        arcs = "".join(liberty_arc(cell, net) for net in inputs if net != "d")
        body += f"""    pin ({PIN_NAMES[output]}) {{
      direction : output;
      max_capacitance : {LONGEST_RC * cell.drive / RESISTANCE:.4f};
      function : "{cell.function}";
{arcs}    }}
"""
    return f"  cell ({cell.name}) {{\n    area : {drawing.width * HEIGHT / 1e6:.4f};\n{body}  }}\n"


def liberty() -> Iterator[str]:
    thresholds = "".join(f"  {name}_threshold_pct_{edge} : {percent};\n" for edge in ("rise", "fall")
                         for name, percent in (("input", 50), ("output", 50), ("slew_lower", 20), ("slew_upper", 80)))
    yield f"""/* {NOTICE} */
library (demo) {{
  delay_model : table_lookup;
  time_unit : "1ns";
  voltage_unit : "1V";
  current_unit : "1mA";
  pulling_resistance_unit : "1kohm";
  capacitive_load_unit (1, pf);
  nom_process : 1;
  nom_temperature : 25;
  nom_voltage : 1.2;
{thresholds}
  lu_table_template (slew_by_load) {{
    variable_1 : input_net_transition;
    variable_2 : total_output_net_capacitance;
    index_1 ({quoted(SLEWS)});
    index_2 ({quoted(LOADS)});
  }}
"""
    yield from map(liberty_cell, CELLS)
    yield "}\n"


# GDSII

GDS_LAYERS = {"nwell": 1, "pwell": 2, "active": 3, "nimplant": 4, "pimplant": 5, "poly": 6,
              "contact": 7, "metal1": 8, "outline": 63}
HEADER, BGNLIB, LIBNAME, UNITS, ENDLIB = 0x0002, 0x0102, 0x0206, 0x0305, 0x0400
BGNSTR, STRNAME, ENDSTR, BOUNDARY, TEXT, ENDEL = 0x0502, 0x0606, 0x0700, 0x0800, 0x0C00, 0x1100
LAYER, DATATYPE, XY, TEXTTYPE, STRING = 0x0D02, 0x0E02, 0x1003, 0x1602, 0x1906
NANOMETRE = bytes.fromhex("3e4189374bc6a7f0 3944b82fa09b5a54")  # 1e-3 and 1e-9, as GDSII's reals
DATES = (2000, 1, 1, 0, 0, 0) * 2  # fixed, so that the bytes are too


def record(kind: int, data: bytes = b"") -> bytes:
    data += b"\0" * (len(data) % 2)
    return struct.pack(">HH", len(data) + 4, kind) + data


def numbers(kind: int, *values: int) -> bytes:
    return record(kind, struct.pack(f">{len(values)}{'i' if kind == XY else 'h'}", *values))


def gds_cell(cell: Cell) -> Iterator[bytes]:
    drawing = Drawing(cell)
    yield numbers(BGNSTR, *DATES) + record(STRNAME, cell.name.encode())
    for layer, rects in drawing.layers().items():
        for x0, y0, x1, y1 in rects:
            yield record(BOUNDARY) + numbers(LAYER, GDS_LAYERS[layer]) + numbers(DATATYPE, 0)
            yield numbers(XY, x0, y0, x1, y0, x1, y1, x0, y1, x0, y0) + record(ENDEL)
    for net in pins(drawing, PIN_NAMES):
        yield record(TEXT) + numbers(LAYER, GDS_LAYERS["metal1"]) + numbers(TEXTTYPE, 0)
        yield numbers(XY, *drawing.label(net)) + record(STRING, PIN_NAMES[net].encode()) + record(ENDEL)
    yield record(ENDSTR)


def gds() -> Iterator[bytes]:
    yield numbers(HEADER, 600) + numbers(BGNLIB, *DATES) + record(LIBNAME, b"demo")
    yield record(UNITS, NANOMETRE)
    for cell in CELLS:
        yield from gds_cell(cell)
    yield record(ENDLIB)


def main(folder: Path) -> None:
    (folder / "demo.lef").write_text("\n".join(lef()))
    (folder / "demo.lib").write_text("\n".join(liberty()))
    (folder / "demo.gds").write_bytes(b"".join(gds()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
