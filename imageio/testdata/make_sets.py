"""Usage: make_sets.py FOLDER

Saves OME stacks as Micro-Manager does: with no UUID on the root, and a file's name in each TiffData.
A page's samples are 100 * position + 10 * time + channel.
"""
import os
import sys
from collections.abc import Callable

import numpy as np
import tifffile

ROOT = '<?xml version="1.0" encoding="UTF-8"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">{}</OME> '
Plane = tuple[int, int, int]  # position, time, channel


def save(
    stem: str, positions: int, file_of: Callable[[Plane], int], elsewhere: str = "", skipped: Plane | None = None
) -> None:
    names = [f"{stem}_{i}.ome.tif" for i in range(2)]
    files: list[list[Plane]] = [[], []]
    blocks, stages = [""] * positions, [""] * positions
    for t, p, c in np.ndindex(3, positions, 2):  # the stage visits each position at each time
        if (p, t, c) != skipped:
            files[file_of((p, t, c))].append((p, t, c))
            stages[p] += f'<Plane TheC="{c}" TheT="{t}" TheZ="0" DeltaT="{t}" PositionX="{1000 * p + t}.5"/>'
    for p, t, c in sorted(np.ndindex(positions, 3, 2), key=lambda plane: plane == skipped):
        shown = (p, t - 1, c) if (p, t, c) == skipped else (p, t, c)
        i = file_of(shown)
        blocks[p] += (f'<TiffData FirstC="{c}" FirstT="{t}" FirstZ="0" IFD="{files[i].index(shown)}" PlaneCount="1">'
                      f'<UUID FileName="{names[i]}">urn:uuid:{i}</UUID></TiffData>')
    whole = ROOT.format("".join(
        f'<Image ID="Image:{p}" Name="Pos{p}"><StageLabel Name="Pos{p}" X="{1000 * p}.25"/>'
        f'<Pixels ID="Pixels:{p}" DimensionOrder="XYCZT" Type="uint16" SizeX="6" SizeY="5" SizeC="2" SizeZ="1"'
        ' SizeT="3" PhysicalSizeX="0.325" PhysicalSizeY="0.325">'
        f'<Channel ID="Channel:{p}:0" Name="DAPI" SamplesPerPixel="1"/>'
        f'<Channel ID="Channel:{p}:1" Name="GFP" SamplesPerPixel="1"/>{blocks[p]}{stages[p]}</Pixels></Image>'
        for p in range(positions)))
    if elsewhere.endswith(".companion.ome"):
        with open(elsewhere, "w", encoding="utf-8") as companion:
            companion.write(whole)
    for name, planes in zip(names, files, strict=True):
        pointer = ROOT.format(f'<BinaryOnly MetadataFile="{elsewhere}" UUID="urn:uuid:1"/>')
        if planes:
            pages = np.stack([np.full((5, 6), 100 * p + 10 * t + c, "u2") for p, t, c in planes])
            description = whole if elsewhere in ("", name) else pointer
            tifffile.imwrite(name, pages, photometric="minisblack", description=description, metadata=None)


os.chdir(sys.argv[1])
save("positions", 2, lambda plane: plane[0])
save("times", 1, lambda plane: int(plane[1:] >= (1, 1)))  # the first file is full in the middle of a time
save("channels", 1, lambda plane: plane[2])
save("together", 2, lambda _: 0)
save("master", 2, lambda plane: plane[0], elsewhere="master_1.ome.tif")
save("companion", 2, lambda plane: plane[0], elsewhere="set.companion.ome")
save("skipped", 2, lambda plane: plane[0], skipped=(0, 1, 1))
