"""Usage: make_traps.py FOLDER

Saves files of which a careless reader would take only a part, or that it would show the wrong way up.
"""
import os
import sys

import numpy as np
import tifffile
from PIL import Image

os.chdir(sys.argv[1])
stack = np.random.default_rng(1).integers(0, 256, (5, 37, 53), "u1")

tifffile.imwrite("volume.tif", stack, volumetric=True, tile=(2, 16, 16))
for name, first in [("truncated-twice.tif", stack), ("truncated-second.tif", stack[0])]:
    with tifffile.TiffWriter(name) as file:
        file.write(first, truncate=True)
        file.write(stack, truncate=True)
with open("several.npy", "wb") as file:
    for frame in stack:
        np.save(file, frame)
np.save("one-channel.npy", stack[0][..., None])
np.save("one-channel-stack.npy", stack[..., None])

photo = Image.fromarray(np.dstack(stack[:3]))
for order, endian in [("le", "<"), ("be", ">")]:
    for name, orientation in [("upright", 1), ("turned", 6)]:
        exif = Image.Exif()
        exif.endian = endian
        exif.update({271: "A maker", 272: "A camera", 274: orientation})
        photo.save(f"{name}-{order}.jpg", exif=exif)
photo.save("progressive-restarts.jpg", progressive=True, restart_marker_blocks=2)
photo.save("progressive-restarts-444.jpg", progressive=True, restart_marker_blocks=2, subsampling=0)
photo.save("progressive.jpg", progressive=True)
photo.save("restarts.jpg", restart_marker_blocks=2)
