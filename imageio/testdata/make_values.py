"""Usage: make_values.py FOLDER

Saves stacks of three frames whose descriptions say something, true or false, about their values.
"""
import os
import sys

import numpy as np
import tifffile

os.chdir(sys.argv[1])
ramp = np.arange(3 * 5 * 7).reshape(3, 5, 7)

signed = {"axes": "ZYX", "cf": 0, "c0": -32768.0, "c1": 1.0, "vunit": "HU"}
for name, order in [("signed", "<"), ("signed-big-endian", ">")]:
    tifffile.imwrite(name + ".tif", (ramp + 32700).astype("u2"), imagej=True, byteorder=order, metadata=signed)
tifffile.imwrite("signed-in-cm.tif", ramp.astype("u2"), imagej=True, metadata=signed | {"unit": "cm"})
tifffile.imwrite("other-offset.tif", ramp.astype("u2"), imagej=True, metadata=signed | {"c0": -1024})
tifffile.imwrite("inverted.tif", ramp.astype("u1"), imagej=True, photometric="miniswhite", metadata=signed)
tifffile.imwrite("float.tif", ramp.astype("f4"), imagej=True, metadata={"axes": "ZYX", "vunit": "HU"})


def ome(name, stack, bits, **options):
    tifffile.imwrite(name + ".tif", stack, ome=True, metadata={"axes": "ZYX", "SignificantBits": bits}, **options)


within = (4095 - ramp).astype("u2")
one_over = within.copy()
one_over[1, -1, -1] = 4096
ome("12-bits", within, 12)
ome("12-bits-big-endian", within, 12, byteorder=">", compression="zlib")
ome("7-bits", ramp.astype("u1"), 7)
ome("one-over", one_over, 12)
ome("shifted", within << 4, 12)
ome("shifted-and-dim", ramp.astype("u2") << 4, 12)
ome("16-bits", within, 16)
ome("12-bits-signed", within.astype("i2"), 12)
ome("12-bits-float", within.astype("f4"), 12)
