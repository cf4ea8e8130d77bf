"""Usage: make_stacks.py FOLDER

Saves stacks of noise, whose directories lie as several programs put them, and at many places in a disk block.
"""
import os
import sys

import numpy as np
import tifffile
from PIL import Image

os.chdir(sys.argv[1])
random = np.random.default_rng(1)
for width in range(17, 25):
    stack = random.integers(1, 256, (60, 19, width), "u1")
    tifffile.imwrite(f"shaped-{width}.tif", stack)
    tifffile.imwrite(f"imagej-{width}.tif", stack, imagej=True, byteorder=">")
    tifffile.imwrite(f"ome-{width}.tif", stack, ome=True, metadata={"axes": "TYX", "Plane": {"DeltaT": [1.0] * 60}})
    tifffile.imwrite(f"deflate-{width}.tif", stack, bigtiff=True, compression="zlib", rowsperstrip=8)
    with tifffile.TiffWriter(f"pages-{width}.tif") as file:
        for frame in stack:
            file.write(frame, metadata=None)
    first, *rest = map(Image.fromarray, stack)
    for compression in ["raw", "tiff_lzw", "packbits"]:
        first.save(f"pillow-{compression}-{width}.tif", save_all=True, append_images=rest, compression=compression)
    with open(f"images-{width}.pgm", "wb") as images:
        for image in [first, *rest]:
            image.save(images, "ppm")
    np.save(f"array-{width}.npy", stack)
