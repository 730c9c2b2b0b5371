"""Prints the seconds that KLayout takes to load a layout, without its start.

usage: klayout -b -r klayout_load.py -rd lefs=A.lef,B.lef -rd layout=DESIGN.def
"""
import os
import time

import pya


def seconds_to_load(lefs: list[str], layout: str) -> float:
    options = pya.LoadLayoutOptions()
    options.lefdef_config.lef_files = [os.path.abspath(path) for path in lefs]
    options.lefdef_config.read_lef_with_def = False
    options.lefdef_config.dbu = 0.0005
    start = time.perf_counter()
    pya.Layout().read(layout, options)
    return time.perf_counter() - start


arguments = globals()  # where KLayout puts each -rd
best = min(seconds_to_load(arguments["lefs"].split(","), arguments["layout"]) for _ in range(3))
print(f"{best:.4f}")
