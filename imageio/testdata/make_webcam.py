"""Usage: make_webcam.py FOLDER

Saves each picture as NAME.clean.jpg, as libjpeg decodes that in NAME.png, and with the same coefficients in other ways.
"""
import os
import sys

import numpy as np
from PIL import Image


def without_huffman_tables(data: bytes) -> bytes:
    while (at := data.find(b"\xff\xc4")) >= 0:
        data = data[:at] + data[at + 2 + int.from_bytes(data[at + 2:at + 4]):]
    return data


os.chdir(sys.argv[1])
random = np.random.default_rng(1)
for width, height in [(64, 48), (53, 37), (72, 24), (7, 90)]:
    y, x = np.mgrid[:height, :width]
    # The colours are smooth, since decoders differ at their edges. The brightness is not.
    texture = random.integers(0, 40, (height, width, 1)) + 100 * (x // 8 % 2)[..., None]
    picture = Image.fromarray((np.dstack([x, y, 100 - x]) + texture).astype("u1"))
    for sampling in ["444", "422", "420", "grey"]:
        name = f"{width}x{height}-{sampling}"
        image = picture.convert("L") if sampling == "grey" else picture
        options = {"quality": 90} | ({} if sampling == "grey" else {"subsampling": ":".join(sampling)})
        image.save(f"{name}.clean.jpg", **options)
        Image.open(f"{name}.clean.jpg").save(f"{name}.png")
        for blocks in [1, 3, 8]:
            image.save(f"{name}.progressive-{blocks}.jpg", progressive=True, restart_marker_blocks=blocks, **options)
        image.save(f"{name}.progressive-rows.jpg", progressive=True, restart_marker_rows=1, **options)
        image.save(f"{name}.webcam.jpg", restart_marker_rows=1, **options)
        with open(f"{name}.webcam.jpg", "r+b") as file:
            data = without_huffman_tables(file.read())
            file.seek(0)
            file.write(data[:2] + b"\xff\xe0\x00\x04\x00\x00" + data[20:] + bytes(500))
            file.truncate()
