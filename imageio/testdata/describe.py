"""Usage: describe.py FILE

Prints as JSON what NumPy or tifffile finds in a file, and saves its samples as float32 in FILE.got.
"""
import json
import sys

import numpy as np
import tifffile

path = sys.argv[1]
found = {}
if path.endswith(".npy"):
    array = np.load(path, mmap_mode="r")
else:
    with tifffile.TiffFile(path) as file:
        series, page = file.series[0], file.pages[0]
        array = series.asarray(out="memmap")
        found = {
            "Big": file.is_bigtiff,
            "Axes": series.axes,
            "Resolution": [*page.resolution, int(page.resolutionunit)],
            "Description": page.description,
        }
# Of a huge stack, the last frame shows that the offsets are right.
(array[-1] if array.nbytes > 2**30 else array).astype("<f4").tofile(path + ".got")
json.dump(found | {"Shape": array.shape, "Type": array.dtype.name}, sys.stdout)
