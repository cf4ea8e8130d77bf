"""Stacks in HDF5, Zarr and memory maps, and NeXus's image_key."""

import itertools
import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pixlane
from pixlane import _hdf5, _slices, _stack

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("small_blocks")]


def hdf5(**options):
    def store(path, array, mode):
        h5py = pytest.importorskip("h5py")
        with h5py.File(path, "w") as file:
            file.create_dataset("data", data=array, **options)
        return h5py.File(path, mode)["data"]

    return store


def zarr(**options):
    def store(path, array, mode):
        module = pytest.importorskip("zarr", "3")
        module.create_array(path, data=array, **options)
        return module.open_array(path, mode=mode)

    return store


def memory_map(path, array, mode):
    array.tofile(path)
    return np.memmap(path, array.dtype, mode, shape=array.shape)


STORES = {
    "hdf5": hdf5(),
    "hdf5, big-endian": lambda path, array, mode: hdf5()(path, array.astype(array.dtype.newbyteorder(">")), mode),
    "hdf5, chunks": hdf5(chunks=(2, 18, 22)),
    "hdf5, tiles": hdf5(chunks=(3, 7, 9)),
    "hdf5, gzip": hdf5(chunks=(1, 18, 22), compression="gzip"),
    "hdf5, shuffled tiles": hdf5(chunks=(3, 7, 9), compression="gzip", shuffle=True),
    "hdf5, checked": hdf5(chunks=(2, 18, 22), compression="gzip", fletcher32=True),
    "hdf5, sinograms": hdf5(chunks=(13, 1, 22), compression="lzf"),
    "zarr": zarr(chunks=(2, 18, 11)),
    "zarr, shards": zarr(chunks=(1, 18, 22), shards=(5, 18, 22)),
    "memory map": memory_map,
}


@pytest.mark.parametrize("store", STORES.values(), ids=STORES)
def test_a_stored_stack_gives_what_its_array_does(noise, tmp_path, store):
    raw, flats = noise((13, 18, 22), np.uint16), noise((13, 18, 22), np.uint16)
    stored, stored_flats = store(tmp_path / "raw", raw, "r"), store(tmp_path / "flats", flats, "r")
    out = store(tmp_path / "out", np.zeros(raw.shape, np.float32), "r+")
    assert pixlane.correct(stored, stored_flats, out=out) is out
    assert_array_equal(out[...], pixlane.correct(raw, flats, dtype=np.float32))
    assert_array_equal(pixlane.correct(stored, flats, region=np.s_[4:9, 1:]), pixlane.correct(raw, flats)[:, 4:9, 1:])
    assert_allclose(pixlane.stats(stored).mean, raw.mean((1, 2)))
    found = pixlane.find(stored, raw[7, 3:12, 5:15])
    assert [(i, match.x, match.y) for i, matches in enumerate(found) for match in matches] == [(7, 5, 3)]
    stored = store(tmp_path / "in place", raw, "r+")
    pixlane.correct(stored, flats, out=stored)
    assert_array_equal(stored[...], pixlane.correct(raw, flats))


@pytest.mark.parametrize("options", [{}, {"compression": "gzip", "shuffle": True}], ids=["plain", "gzip"])
@pytest.mark.parametrize("dtype", ["u1", ">u2", "i4", "f4"])
@pytest.mark.parametrize("userblock", [0, 512])
def test_chunks_are_read_as_h5py_reads_them(noise, tmp_path, options, dtype, userblock):
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "a.h5", "w", userblock_size=userblock) as file:
        data = file.create_dataset("data", (2, 7, 18, 22), dtype, chunks=(1, 1, 18, 22), fillvalue=9, **options)
        data[:, :4] = noise((2, 4, 18, 22))  # and the rest is never written
        data.id.write_direct_chunk((0, 5, 0, 0), np.full((18, 22), 3, dtype).tobytes(), filter_mask=3)
        damaged = file.create_dataset("damaged", (1, 18, 22), dtype, chunks=True, compression="gzip")
        damaged.id.write_direct_chunk((0, 0, 0), b"no gzip")
    with h5py.File(tmp_path / "links.h5", "w") as file:
        file["data"], file["damaged"] = h5py.ExternalLink("a.h5", "data"), h5py.ExternalLink("a.h5", "damaged")
    with h5py.File(tmp_path / "links.h5") as file:
        data = file["data"]
        assert_array_equal(pixlane.correct(data, dark=0), data)
        if not userblock and hasattr(os, "preadv"):
            assert_array_equal(_hdf5.Chunks.of(data).read((1, slice(1, 4))), data[1, 1:4], strict=True)
            assert_array_equal(_hdf5.Chunks.of(data).read(np.s_[0, 2:4, 3:9, 1:5]), data[0, 2:4, 3:9, 1:5])
        with pytest.raises(OSError, match="read data"):
            pixlane.stats(file["damaged"])


@pytest.mark.parametrize("libver", ["earliest", "latest"])
def test_every_kind_of_index_of_chunks(noise, tmp_path, libver):
    h5py, raw = pytest.importorskip("h5py"), noise((6, 6, 6), np.uint16)
    maxshapes = list(itertools.product([6, 9, None], repeat=3))
    with h5py.File(tmp_path / "a.h5", "w", libver=libver) as file:
        for maxshape in maxshapes:
            file.create_dataset(str(maxshape), data=raw, chunks=(2, 2, 2), maxshape=maxshape)
    with h5py.File(tmp_path / "a.h5") as file:
        for name, data in file.items():
            stack = _stack.Stack.of(data, None, name)
            for z, y, x in itertools.product([0, 2, 4], repeat=3):
                got = stack.read(_stack.Block((), range(z, z + 2)), _slices.Rectangle(x, y, 2, 2))
                assert_array_equal(got, raw[z : z + 2, y : y + 2, x : x + 2], name)


@pytest.mark.skipif(not hasattr(os, "preadv"), reason="h5py reads all chunks here")
def test_whole_chunks_are_read_wherever_they_lie(noise, tmp_path):
    h5py, raw, rng = pytest.importorskip("h5py"), noise((4, 4, 4, 4), np.uint16), np.random.default_rng(2)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for chunks in itertools.product([1, 2, 4], repeat=4):
            data = file.create_dataset(str(chunks), raw.shape, raw.dtype, chunks=chunks)
            for i in rng.permutation(4):
                data[i] = raw[i]
                file.flush()
    runs = [np.s_[:], np.s_[:], np.s_[:2], np.s_[2:], np.s_[1:3], 3]
    with h5py.File(tmp_path / "a.h5") as file:
        for name, data in file.items():
            for key in [(np.s_[:],), *(tuple(runs[i] for i in picks) for picks in rng.integers(6, size=(6, 4)))]:
                assert_array_equal(_hdf5.Chunks.of(data).read(key), raw[key], f"{name} {key}")


def test_one_stored_image(noise, tmp_path):
    raw = noise((18, 22), np.uint16)
    stored = hdf5()(tmp_path / "raw", raw, "r+")
    pixlane.correct(stored, dark=900, out=stored)
    assert_array_equal(stored, raw.clip(900) - 900)


def scan_of(keys):
    """Return a scan's frames, and its transmission, one projection at a time."""
    keys, rng = np.array(keys), np.random.default_rng(5)
    levels = np.choose(keys, [1500, 3000, 100, 60000], mode="wrap") - 20 * np.arange(len(keys)) * (keys != 2)
    frames = (levels[:, None, None] + rng.integers(0, 200, (len(keys), 18, 22))).astype(np.uint16)
    dark = frames[keys == 2].mean(0) if 2 in keys else 0
    flats_passed, projections_passed = np.cumsum(keys == 1), np.cumsum(keys == 0)
    transmission = []
    for i in np.flatnonzero(keys == 0):
        stretch = np.flatnonzero((keys == 0) & (flats_passed == flats_passed[i]))
        sides = (
            (keys == 1) & (projections_passed == projections_passed[stretch[0]] + n) for n in (-1, len(stretch) - 1)
        )
        flats = [frames[side].mean(0) for side in sides if side.any()]
        along = np.linspace(0, 1, len(stretch))[stretch == i]
        transmission.append((frames[i] - dark) / (flats[0] * (1 - along) + flats[-1] * along - dark))
    return frames, np.array(transmission)


@pytest.mark.parametrize(
    "keys",
    [
        [2, 2, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 2],
        [1, 2, 1, 0, 0, 3, 0, 2, 0, -1, 1],
        [2, 1, 0, 0, 0],
        [0, 0, 0, 1, 1],
        [1, 0, 1],
        [0, 2, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0],
    ],
    ids=str,
)
def test_image_key(keys):
    frames, want = scan_of(keys)
    assert_allclose(pixlane.correct(frames, image_key=keys, transmission=True), want, rtol=1e-6)
    got = pixlane.correct(frames, image_key=keys, minus_log=True, region=np.s_[5:6])
    assert_allclose(got, -np.log(want[:, 5:6]), atol=1e-6)


def test_what_is_given_comes_before_image_key(device):
    keys = np.array([2, 1, 0, 0, 1, 0, 1])
    frames, _ = scan_of(keys)
    want = pixlane.correct(frames[keys == 0], frames[4], frames[0])
    assert_array_equal(pixlane.correct(frames, frames[4], image_key=keys), want)
    calibration = device.new_flat_field(frames[4], frames[0])
    assert_array_equal(pixlane.correct(frames, image_key=keys, calibration=calibration), want)
    want = pixlane.correct(frames, dark=100, image_key=keys, minus_log=True)
    darks = iter(np.full((2, 18, 22), 100))
    assert_array_equal(pixlane.correct(frames, dark=darks, image_key=keys, minus_log=True), want)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ([1, 0, 0], "a number for each image"),
        ([1, 0, 0, 0, 7], "0 for a projection"),
        ([True, False, False, False, True], "0 for a projection"),
        ([1, 1, 2, 2, 3], "no projections"),
        ([0, 0, 0, 0, 0], "no flat or dark"),
        ([1, 0, 1, 0, 1], "transmission=True"),
    ],
)
def test_keys_that_make_no_sense(keys, words):
    with pytest.raises(pixlane.Error, match=words):
        pixlane.correct(np.ones((5, 8, 8), np.uint16), image_key=keys)


def test_the_recipe(tmp_path, monkeypatch):
    h5py, keys = pytest.importorskip("h5py"), np.array([2, 2, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1])
    frames, want = scan_of(keys)
    with h5py.File(tmp_path / "raw.nx", "w") as raw:
        raw["entry/instrument/detector/data"], raw["entry/instrument/detector/image_key"] = frames, keys
        raw["entry/sample/rotation_angle"] = np.arange(-5, 8) * 30.0
    monkeypatch.setattr(sys, "argv", ["scan.py", str(tmp_path / "raw.nx"), str(tmp_path / "corrected.nx")])
    runpy.run_path(Path(__file__).parents[1] / "examples/scan.py")
    with h5py.File(tmp_path / "corrected.nx") as corrected:
        assert_allclose(corrected["entry/data/data"], -np.log(want), atol=1e-6)
        assert_array_equal(corrected["entry/data/rotation_angle"], [0, 30, 60, 90, 120, 150])
