"""Saves stacks of two channels and three times, with and without names, in the folder that it is given."""

import os
import sys

import numpy as np
import tifffile

os.chdir(sys.argv[1])
stack = np.zeros((3, 2, 5, 6), np.uint16)
names = ["DAPI", "GFP µ"]


def imagej(name: str, labels: list[str], byteorder: str = "<") -> None:
    metadata = {"axes": "TCYX", "Info": "before the labels", "Labels": labels}
    tifffile.imwrite(name, stack, imagej=True, byteorder=byteorder, metadata=metadata)


tifffile.imwrite("named.ome.tif", stack, metadata={"axes": "TCYX", "Channel": {"Name": names}})
tifffile.imwrite("unnamed.ome.tif", stack, metadata={"axes": "TCYX"})
with tifffile.TiffWriter("named-positions.ome.tif") as writer:
    for _ in range(2):
        writer.write(stack, metadata={"axes": "TCYX", "Channel": {"Name": names}})
imagej("named.tif", names * 3)
imagej("named-big-endian.tif", [f"{name}\nexposure={i}" for i, name in enumerate(names * 3)], ">")
imagej("named-once.tif", names)
imagej("unnamed-files.tif", [f"img{i}.tif" for i in range(6)])
imagej("unnamed-alike.tif", ["cells"] * 6)
imagej("unnamed-numbered.tif", ["c:1/2 - cells.czi", "c:2/2 - cells.czi"] * 3)
