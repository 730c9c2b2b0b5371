"""Streams a DEF out with KLayout, and prints the seconds of reading and writing, without its start.

usage: klayout -b -r klayout_stream_out.py -rd layout=DESIGN.def -rd lefs=A.lef,B.lef
           -rd cells=CELLS.gds -rd map=LAYERS.map -rd out=CHIP.gds
"""
import os
import time

import pya


def stream_out(layout: str, lefs: list[str], cells: str, layer_map: str, out: str) -> None:
    library = pya.Layout()
    library.read(cells)
    options = pya.LoadLayoutOptions()
    config = options.lefdef_config
    config.lef_files = [os.path.abspath(path) for path in lefs]
    config.read_lef_with_def = False
    config.map_file = os.path.abspath(layer_map)
    config.macro_layouts = [library]
    config.macro_resolution_mode = 2  # every macro comes from the GDSII
    config.dbu = library.dbu
    chip = pya.Layout()
    chip.read(layout, options)
    chip.write(out)


given = globals()  # where KLayout puts each -rd
start = time.perf_counter()
stream_out(given["layout"], given["lefs"].split(","), given["cells"], given["map"], given["out"])
print(f"{time.perf_counter() - start:.4f}")
