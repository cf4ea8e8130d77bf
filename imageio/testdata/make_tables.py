"""Usage: make_tables.py FOLDER

Saves the indices 0, 10 and 200 with tables of colours.
"""
import os
import sys

import numpy as np
import tifffile
from PIL import Image

os.chdir(sys.argv[1])
row = np.array([[0, 10, 200]], "u1")
stack = np.stack([row, row])
ramp = np.arange(256)
green, grey = np.stack([0 * ramp, ramp, 0 * ramp]), np.stack([ramp] * 3)
for name, table in [("green", green), ("reversed", 255 - grey), ("jumbled", grey * [[7], [11], [13]] % 256)]:
    tifffile.imwrite(f"display-{name}.tif", stack, imagej=True, colormap=(table * 256).astype("u2"))
tifffile.imwrite("display-one-directory.tif", stack, imagej=True, truncate=True, colormap=(green * 256).astype("u2"))
tifffile.imwrite("display-ome.tif", stack, ome=True, photometric="palette", colormap=(green * 257).astype("u2"))
tifffile.imwrite("display-16-bits.tif", stack.astype("u2"), ome=True, photometric="palette",
                 colormap=np.repeat(green * 257, 256, 1).astype("u2"))
for name, table in [("grey", grey), ("tinted", green)]:
    image = Image.fromarray(row)
    image.putpalette(table.T.astype("u1").tobytes())
    for ending in ["png", "bmp", "tif"]:
        image.save(f"{name}-palette.{ending}")
