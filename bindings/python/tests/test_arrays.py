"""Host arrays, in and out."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixlane

IN_PLACE = {
    "whole": lambda a: a,
    "padded": lambda a: a[1:-2, 3:-1],
    "bottom-up": lambda a: a[::-1],
    "every third row upwards": lambda a: a[-2::-3, 1:],
    "one row": lambda a: a[2:3, 1:],
    "one column": lambda a: a[:, 4::999],
}
SCATTERED = {
    "every other column": lambda a: a[:, ::2],
    "mirrored": lambda a: a[:, ::-1],
    "transposed": lambda a: a.swapaxes(0, 1),
    "one row repeated": lambda a: np.lib.stride_tricks.as_strided(a, strides=(0, *a.strides[1:])),
    "channels reversed": lambda a: a[..., ::-1],
    "one channel": lambda a: a[..., 1],
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "misaligned": lambda a: np.frombuffer(bytearray(b"\0" + a.tobytes()), a.dtype, offset=1).reshape(a.shape),
}


@pytest.mark.parametrize("view", IN_PLACE.values(), ids=IN_PLACE)
@pytest.mark.parametrize("shape", [(11, 13), (11, 13, 1), (11, 13, 3), (11, 13, 4)], ids=str)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_any_row_stride(device, noise, view, shape, dtype):
    source = view(noise(shape, dtype))
    frame = device.upload(source)
    assert_array_equal(frame.download().reshape(source.shape), source, strict=True)

    got = noise(shape, dtype)
    want = got.copy()
    view(want)[...] = source
    out = view(got)
    assert frame.download(out=out) is out
    assert_array_equal(got, want)


@pytest.mark.parametrize("view", IN_PLACE.values(), ids=IN_PLACE)
def test_rows_are_not_copied_on_the_way(device, view):
    source, out = view(np.ones((600, 600), np.float32)), view(np.empty((600, 600), np.float32))
    frame, flat_field = device.upload(source), device.new_flat_field()
    tracemalloc.start()
    try:
        frame.upload(source)
        frame.download(out=out)
        flat_field.correct_image(source, out=out)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50_000


@pytest.mark.parametrize("view", SCATTERED.values(), ids=SCATTERED)
def test_scattered_samples_are_gathered_to_be_read_and_refused_to_be_written(device, noise, view):
    array = view(noise((6, 8, 3), np.uint16))
    frame = device.upload(array)
    assert_array_equal(frame.download(), array)
    with pytest.raises(pixlane.InvalidError, match="contiguous copy"):
        frame.download(out=array)


def test_signed_samples_become_floats_and_booleans_bytes(device, noise):
    signed = noise((5, 7), np.int16)
    assert_array_equal(device.upload(signed).download(), signed.astype(np.float32), strict=True)
    assert_array_equal(device.upload(signed > 0).download(), (signed > 0).astype(np.uint8), strict=True)


def test_a_frame_describes_itself(device):
    frame = device.upload(np.zeros((2, 5, 4), np.uint16), layout="bgrx", white_level=4095)
    assert (frame.width, frame.height, frame.format, frame.white_level) == (5, 2, "bgrx16", 4095)
    assert (frame.shape, frame.dtype, frame.x, frame.y) == ((2, 5, 4), np.uint16, 0, 0)
    assert repr(frame) == f"<pixlane.Frame 5x2 bgrx16 on {device.name}>"


@pytest.mark.parametrize(
    ("array", "layout", "words"),
    [
        (np.zeros((3, 3)), None, "not float64: convert"),
        (np.zeros((3, 3), np.int32), None, "not int32"),
        (np.zeros(9, np.uint8), None, r"not \(9,\)"),
        (np.zeros((3, 8, 8), np.uint8), None, r"not \(3, 8, 8\)"),
        (np.zeros((0, 8), np.uint8), None, r"not \(0, 8\)"),
        (np.zeros((3, 3, 3), np.uint8), "bgra", "rgb or bgr, not 'bgra'"),
        (None, None, "an array is expected, not NoneType"),
    ],
)
def test_what_is_no_image_is_refused(device, array, layout, words):
    with pytest.raises(pixlane.InvalidError, match=words):
        device.upload(array, layout=layout)


def test_a_destination_must_fit_and_be_writable(device):
    frame = device.new_frame(4, 2, "gray8")
    with pytest.raises(pixlane.MismatchError, match="4x2 gray8"):
        frame.download(out=np.empty((2, 4), np.uint16))
    with pytest.raises(pixlane.BadPointerError, match="read-only"):
        frame.download(out=np.frombuffer(bytes(8), np.uint8).reshape(2, 4))
    with pytest.raises(TypeError, match="list"):
        frame.download(out=[np.empty(4, np.uint8)] * 2)


@pytest.mark.parametrize("view", IN_PLACE.values(), ids=IN_PLACE)
@pytest.mark.parametrize("export", [np.asarray, np.from_dlpack])
def test_the_cpu_shares_memory_both_ways(cpu, noise, view, export):
    array = view(noise((11, 13, 3), np.uint16))
    frame = cpu.wrap(array)
    array[0, 0] = 9
    assert_array_equal(frame.download(), array)
    back = export(frame)
    assert back.ctypes.data == array.ctypes.data
    assert_array_equal(back, array, strict=True)
    assert not np.shares_memory(np.array(frame), array)
    assert not hasattr(frame, "__cuda_array_interface__")


def test_files(device, noise, tmp_path):
    stack = noise((3, 5, 7), np.uint16)
    np.save(tmp_path / "stäck.npy", stack)
    device.read(tmp_path / "stäck.npy", page=2).write(tmp_path / "page.npy")
    assert_array_equal(np.load(tmp_path / "page.npy").squeeze(), stack[2], strict=True)
    with pytest.raises(pixlane.FileError, match=r"absent\.png"):
        device.read(tmp_path / "absent.png")


@pytest.mark.filterwarnings("error")
def test_a_stack_is_not_taken_for_its_first_page(device, tmp_path):
    path = tmp_path / "darks has 7.npy"
    np.save(path, np.array([10, 20, 60], np.uint16).reshape(3, 1, 1).repeat(5, axis=2))
    with pytest.warns(UserWarning, match=r"has 3 pages.*read_all") as warned:
        first = device.read(path=path)
    assert warned[0].filename == __file__
    assert [frame.download()[0, 0] for frame in (first, device.read(path, 0), device.read(path, page=0))] == [10] * 3

    flat_field = device.new_flat_field(dark=device.read_all(path))
    assert_array_equal(flat_field.correct_image(np.full((1, 5), 100, np.uint16)), [[70] * 5])
    for name in (path, str(path)):
        with pytest.raises(pixlane.InvalidError, match="read_all"):
            device.new_flat_field(dark=name)

    single = tmp_path / "one.png"
    first.write(single)
    assert [frame.shape for frame in (device.read(single), *device.read_all(single))] == [(1, 5)] * 2
    with pytest.raises(pixlane.FileError):
        device.read_all(tmp_path / "absent.tif")


class HoldsMasked:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def test_masked_arrays_are_refused(cpu, noise):
    plain = noise((6, 7))
    masked = np.ma.masked_greater(plain, 200)
    frame, flat_field = cpu.upload(plain), cpu.new_flat_field(dark=plain)
    for use in (
        cpu.upload,
        cpu.wrap,
        cpu.pin,
        cpu.new_pattern,
        frame.upload,
        flat_field.correct_image,
        flat_field.submit,
        lambda array: cpu.upload(list(array)),
        lambda array: cpu.upload(HoldsMasked(array)),
        lambda array: cpu.new_pattern(plain, mask=array),
        lambda array: cpu.new_flat_field(flat=array),
        lambda array: cpu.new_flat_field(dark=[plain, array]),
        lambda array: cpu.new_flat_field(dark=np.ma.stack([array, array])),
        lambda array: cpu.new_flat_field(plain, bad_pixels=array),
        lambda array: frame.download(out=array),
        lambda array: flat_field.correct_image(plain, out=array),
    ):
        with pytest.raises(pixlane.InvalidError, match="is masked"):
            use(masked)
    assert cpu.new_flat_field(dark=masked.filled(0), bad_pixels=masked.mask).bad_samples == masked.mask.sum()
