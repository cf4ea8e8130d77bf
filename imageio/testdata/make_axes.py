"""Usage: make_axes.py FOLDER

Saves stacks of 4 times, 3 depths and 2 channels, in which every sample is the number of its channel.
"""
import os
import sys

import numpy as np
import tifffile

os.chdir(sys.argv[1])
stack = np.zeros((4, 3, 2, 5, 6), "u2")
stack[:, :, 1] = 1
imagej = {"axes": "TZCYX", "unit": "um", "spacing": 1.5, "finterval": 0.25, "zorigin": 5, "min": 0, "max": 1}
ome = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 1.5, "Channel": {"Name": ["DAPI", "GFP & <é>"]}}

tifffile.imwrite("imagej.tif", stack, imagej=True, resolution=(4, 2), metadata=imagej)
tifffile.imwrite("imagej-one-directory.tif", stack, imagej=True, truncate=True, resolution=(4, 2), metadata=imagej)
tifffile.imwrite("ome.tif", stack, ome=True, metadata=ome | {"axes": "TZCYX"})
tifffile.imwrite("ome-channel-slowest.tif", np.moveaxis(stack, 2, 0), ome=True, metadata=ome | {"axes": "CTZYX"})
tifffile.imwrite("ome-planes.tif", stack, ome=True, metadata=ome | {"axes": "TZCYX", "Plane": {"DeltaT": list(range(24))}})
with tifffile.TiffWriter("ome-two-series.tif", ome=True) as file:
    file.write(stack[:2], metadata={"axes": "TZCYX"})
    file.write(np.moveaxis(stack[2:], 2, 0), metadata={"axes": "CTZYX"})
tifffile.imwrite("imagej-no-axis.tif", stack.reshape(-1, 5, 6), metadata=None, description="ImageJ=1.54\nimages=24\nspacing=1.5\n")
tifffile.imwrite("plain.tif", stack.reshape(-1, 5, 6), resolution=(300, 150), resolutionunit="inch")
