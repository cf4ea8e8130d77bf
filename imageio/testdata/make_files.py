"""Usage: make_files.py GROUP FOLDER

Saves files with other programs, and prints as JSON what each must be read as.
"""
import itertools
import json
import os
import sys

import numpy as np

random = np.random.default_rng(1)
expected = {}
TYPES = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]


def noise(dtype, *shape):
    if dtype[0] == "f":
        scales = 10.0 ** random.integers(-7, 4, shape)
        return (random.normal(size=shape) * scales).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def expect(name, frames, white=0):
    """Takes frames x height x width [x channels], and returns the name."""
    frames = frames.reshape(*frames.shape[:3], -1)
    if frames.shape[3] == 2:
        frames = frames[..., [0, 0, 0, 1]]
    dtype = frames.dtype.str[1:]
    layout = {1: "gray", 3: "rgb", 4: "rgba"}[frames.shape[3]]
    frames.astype("<f4").tofile(name + ".want")
    expected[name] = {
        "Format": layout + {"u1": "8", "u2": "16"}.get(dtype, "32f"),
        "Shape": frames.shape[:3],
        "White": white,
        "Lossy": dtype in ("u4", "u8", "i4", "i8", "f8"),
    }
    return name


def save_tiff(name, frames, planar=False, **options):
    import tifffile

    samples = frames.shape[3]
    options.setdefault("photometric", "rgb" if samples > 2 else "minisblack")
    if samples == 1:
        frames = frames[..., 0]
    else:
        options["planarconfig"] = "separate" if planar else "contig"
        options["extrasamples"] = ["unassalpha"] * (1 - samples % 2)
        frames = np.moveaxis(frames, 3, 1) if planar else frames
    tifffile.imwrite(name, frames, **options)


def tiff_matrix(compressions, predict):
    chunks = {"strip": {}, "strips": {"rowsperstrip": 4}, "tiles": {"tile": (16, 32)}}
    for dtype, order, samples, chunk, compression in itertools.product(TYPES, "<>", [1, 2, 3, 4], chunks, compressions):
        planar, big, predictor = (bool(b) for b in random.integers(0, 2, 3))
        predictor = predictor and compression is not None and predict(dtype)
        frames = noise(dtype, 2, 19, 37, samples)
        name = f"{dtype}-{'le' if order == '<' else 'be'}-{samples}-{chunk}-{compression}-{planar:d}{big:d}{predictor:d}.tif"
        save_tiff(expect(name, frames), frames, planar, byteorder=order, bigtiff=big,
                  compression=compression, predictor=predictor, **chunks[chunk])


def tiff():
    import tifffile

    tiff_matrix([None, "zlib"], lambda dtype: dtype[0] != "f" and dtype[1] != "8")
    for dtype in ["u1", "u2", "u4", "i2", "f4"]:
        frames = noise(dtype, 1, 5, 7, 1)
        read = ~frames if dtype[0] == "u" else frames
        save_tiff(expect(f"white-is-zero-{dtype}.tif", read), frames, photometric="miniswhite")
    wide = noise("u2", 1, 300, 700, 2)
    save_tiff(expect("wide.tif", wide), wide, byteorder=">")

    indices, colors = noise("u1", 1, 9, 300), noise("u1", 256, 3)
    for name, table, read in [("colour", colors, colors), ("grey", colors[:, [0, 0, 0]], colors[:, 0])]:
        tifffile.imwrite(expect(f"palette-{name}.tif", read[indices]), indices[0], colormap=table.T.astype("u2") * 257)

    stack = noise("u2", 5, 6, 7)
    for name, options in [("imagej", {"imagej": True, "byteorder": ">"}), ("shaped", {})]:
        tifffile.imwrite(expect(f"one-directory-{name}.tif", stack), stack, truncate=True, **options)
    with tifffile.TiffWriter(expect("previews.tif", stack)) as file:
        for frame in stack:
            file.write(frame[::2, ::2], subfiletype=1, metadata=None)
            file.write(frame, metadata=None)
    # The brightest value that occurs is not a white level.
    tifffile.imwrite(expect("brightest.tif", stack[:1] % 900), stack[0] % 900, extratags=[(281, "H", 1, 899)])


def codecs():
    tiff_matrix(["lzw", "zstd", "packbits"], lambda dtype: dtype[0] == "f" or dtype[1] != "8")
    for bits in [10, 12, 14]:
        frames = noise("u2", 2, 5, 301, 1) >> (16 - bits)
        save_tiff(expect(f"{bits}-bits.tif", frames, 2**bits - 1), frames, bitspersample=bits)
    for bits in [1, 2, 4]:
        frames = noise("u1", 2, 5, 301, 1) >> (8 - bits)
        save_tiff(expect(f"{bits}-bits.tif", frames * (255 // (2**bits - 1))), frames, bitspersample=bits)


def npy():
    shapes = [(5, 7), (5, 7, 3), (5, 7, 4), (2, 5, 7), (2, 5, 7, 1), (2, 5, 7, 3), (2, 300, 5, 4)]
    for dtype, order, shape, layout in itertools.product(TYPES, "<>", shapes, "CF"):
        array = noise(dtype, *shape)
        frames = array[None] if len(shape) == 2 or len(shape) == 3 and shape[2] < 5 else array
        name = f"{dtype}-{'le' if order == '<' else 'be'}-{'x'.join(map(str, shape))}-{layout}.npy"
        np.save(expect(name, frames), array.astype(order + dtype, layout))
    long = noise("f8", 600, 2, 5)
    np.save(expect("long-F.npy", long), np.asfortranarray(long))
    mask = noise("u1", 5, 7) > 127
    np.save(expect("bool.npy", mask[None].astype("u1") * 255), mask)
    for version in [2, 3]:
        with open(expect(f"version-{version}.npy", long), "wb") as file:
            np.lib.format.write_array(file, long, (version, 0))


def pillow():
    from PIL import Image

    def save(name, image, mode, **options):
        image.save(expect(name, np.asarray(image.convert(mode))[None]), **options)

    color = Image.fromarray(noise("u1", 21, 301, 4))
    for mode, read in [("1", "L"), ("L", "L"), ("P", "RGB"), ("RGB", "RGB")]:
        for ending in ["png", "bmp", "tif"] + ["pnm"] * (mode != "P"):
            save(f"{mode}.{ending}", color.convert("RGB").convert(mode), read)
    save("RGBA.png", color, "RGBA")
    save("LA.png", color.convert("LA"), "RGBA")
    save("P-transparent.png", color.quantize(), "RGBA")
    save("P-grey.png", color.convert("L").convert("P"), "L")
    for compression in ["group3", "group4"]:
        save(f"{compression}.tif", color.convert("1"), "L", compression=compression)


os.chdir(sys.argv[2])
globals()[sys.argv[1]]()
json.dump(expected, sys.stdout)
