"""What `pixlane correct` does to a 16-bit stack, with tifffile and NumPy: tiff_peer.py STACK FLAT DARK OUT"""

import sys

import numpy as np
import tifffile

stack, flat_name, dark_name, out_name = sys.argv[1:]
dark = tifffile.imread(dark_name).astype(np.float32)
response = tifffile.imread(flat_name).astype(np.float64) - dark
gain = (response.mean() / response).astype(np.float32)
work, pixels = np.empty_like(dark), np.empty(dark.shape, np.uint16)

with tifffile.TiffFile(stack) as reader, tifffile.TiffWriter(out_name) as writer:
    for page in reader.pages:
        np.multiply(np.subtract(page.asarray(out=pixels), dark, out=work), gain, out=work)
        np.copyto(pixels, np.clip(np.rint(work, out=work), 0, 65535, out=work), casting="unsafe")
        writer.write(pixels, contiguous=True)
