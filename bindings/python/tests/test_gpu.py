"""Sharing a GPU's memory with CuPy and PyTorch. With PIXLANE_REQUIRE_CUDA=1, what would be skipped fails."""

import contextlib
import gc
import importlib
import os
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixlane

PAUSE = 400_000_000  # GPU cycles: about a quarter of a second
SHAPE = (64, 64)


def lacking(reason):
    if os.environ.get("PIXLANE_REQUIRE_CUDA") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def gpu():
    try:
        opened = pixlane.Device("cuda", shared_context=True)
    except pixlane.UnavailableError as error:
        lacking(f"needs a GPU: {error}")
    with opened:
        yield opened


@pytest.fixture(scope="module")
def private(gpu):
    with pixlane.Device(gpu.name) as opened:
        yield opened


class CuPy:
    def __init__(self, cupy):
        self.module = cupy
        self.put, self.get = lambda array: cupy.asarray(array, blocking=True), cupy.asnumpy
        self.take = {"dlpack": cupy.from_dlpack, "interface": cupy.asarray}
        self.allocated = cupy.get_default_memory_pool().used_bytes
        source = """extern "C" __global__ void idle(long long cycles) {
            for (long long start = clock64(); clock64() - start < cycles;) {}
        }"""
        self.idle = cupy.RawKernel(source, "idle")

    def address(self, array):
        return array.data.ptr

    def fill(self, array, value):
        array.fill(value)

    def pause(self, cycles):
        self.idle((1,), (1,), (np.int64(cycles),))

    @contextlib.contextmanager
    def side_stream(self):
        """Make a stream current that the default one does not wait for, and give a way to ask whether it is busy."""
        with self.module.cuda.Stream(non_blocking=True) as stream:
            yield lambda: not stream.done


class PyTorch:
    def __init__(self, torch):
        self.module = torch
        self.take = {"dlpack": torch.from_dlpack, "interface": lambda frame: torch.as_tensor(frame, device="cuda")}
        self.allocated = torch.cuda.memory_allocated
        self.pause = torch.cuda._sleep

    def put(self, array):
        return self.module.from_numpy(array).cuda()

    def get(self, tensor):
        return tensor.cpu().numpy()

    def address(self, tensor):
        return tensor.data_ptr()

    def fill(self, tensor, value):
        tensor.fill_(value)

    @contextlib.contextmanager
    def side_stream(self):
        stream = self.module.cuda.Stream()
        with self.module.cuda.stream(stream):
            yield lambda: not stream.query()


@pytest.fixture(scope="module", params=["cupy", "torch"])
def peer(request, gpu):
    try:
        module = importlib.import_module(request.param)
    except ImportError as error:
        lacking(f"needs {request.param}: {error}")
    if not module.cuda.is_available():
        lacking(f"{request.param} sees no GPU")
    return {"cupy": CuPy, "torch": PyTorch}[request.param](module)


def interface_only(array):
    """Hide DLPack, as some libraries lack it."""
    return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__, owner=array)


def address(frame):
    with frame.borrow() as memory:
        return memory.pointer


def fill_late(peer, array, value, frame):
    """Queue a fill behind a pause. A first round loads the kernels and buffers, which can make any stream wait."""
    peer.pause(1)
    peer.fill(array, 1)
    peer.get(array)
    assert frame.sums() == [64 * 64]
    peer.pause(PAUSE)
    peer.fill(array, value)


@pytest.mark.parametrize("protocol", [lambda frame: frame, interface_only], ids=["dlpack", "interface"])
def test_a_frame_can_be_wrapped_itself(gpu, noise, live, protocol):
    pixels = noise((9, 21, 3), np.uint16)
    with gpu.upload(pixels) as frame:
        region = frame.region(2, 1, 15, 7)
        wrapped = gpu.wrap(protocol(region))
        assert address(wrapped) == address(region)
    del region
    assert_array_equal(wrapped.download(), pixels[1:8, 2:17], strict=True)
    wrapped.close()
    assert live() == 0


def test_a_pipeline_takes_and_gives_gpu_arrays(gpu, noise):
    shots = noise((9, 20, 30), np.uint16)
    pipeline = gpu.new_pipeline([pixlane.op.Orient(turn=90)], pictures=True)
    arrays = [interface_only(r.picture) for r in pipeline.run(interface_only(gpu.upload(shot)) for shot in shots)]
    assert_array_equal([gpu.wrap(array).download() for array in arrays], np.rot90(shots, axes=(1, 2)))


@pytest.mark.parametrize(("shape", "dtype"), [((30, 50), np.uint16), ((30, 50, 3), np.uint8), ((30, 50), np.float32)])
def test_arrays_in(gpu, peer, noise, shape, dtype):
    pixels, dark = noise(shape, dtype), np.full(shape, 3, dtype)[2:-1, 5:-4]
    array = peer.put(pixels)
    part = array[2:-1, 5:-4]
    frame = gpu.wrap(part)
    assert address(frame) == peer.address(part)
    gpu.new_flat_field(dark=dark).correct(frame, out=frame)
    inside = pixels[2:-1, 5:-4]
    inside[...] = inside - dark if dtype == np.float32 else np.maximum(inside, dark) - dark
    assert_array_equal(peer.get(array), pixels, strict=True)


def test_arrays_through_a_pipeline_and_a_single_step(gpu, peer, noise):
    shots = noise((6, 20, 30))
    turned, sums = np.rot90(shots, axes=(1, 2)), [int(shot.sum()) for shot in shots]
    arrays, turn = [peer.put(shot) for shot in shots], pixlane.op.Orient(turn=90)
    with gpu.new_pipeline([turn, pixlane.op.Stats()], pictures=True) as pipeline:
        for frames in arrays, iter(arrays):  # an iterator is read on another thread
            results = list(pipeline.run(frames))
            assert [r.steps["stats"][0].sum for r in results] == sums
            assert_array_equal([peer.get(peer.take["dlpack"](r.picture)) for r in results], turned)

    frame, target = gpu.wrap(arrays[0]), peer.put(np.zeros((30, 20), np.uint8))
    assert frame.apply(pixlane.op.Stats())[0].sum == sums[0]
    frame.apply(turn, out=gpu.wrap(target))
    assert_array_equal(peer.get(target), turned[0])
    assert_array_equal([peer.get(array) for array in arrays], shots)


@pytest.mark.parametrize("protocol", ["dlpack", "interface"])
@pytest.mark.parametrize(("shape", "dtype"), [((30, 50), np.uint16), ((30, 50, 3), np.uint8), ((30, 50), np.float32)])
def test_arrays_out(gpu, peer, noise, protocol, shape, dtype):
    pixels = noise(shape, dtype)
    frame = gpu.upload(pixels).region(5, 2, 40, 20)
    array = peer.take[protocol](frame)
    assert peer.address(array) == address(frame)
    assert_array_equal(peer.get(array), pixels[2:22, 5:45], strict=True)


def test_a_wrapped_frame_keeps_its_array(gpu, peer):
    gc.collect()
    before = peer.allocated()
    frame = gpu.wrap(peer.put(np.ones(SHAPE, np.uint8)))
    gc.collect()
    assert (peer.allocated() > before, frame.sums()) == (True, [64 * 64])
    frame.close()
    assert peer.allocated() == before


@pytest.mark.parametrize("protocol", ["dlpack", "interface"])
def test_an_exported_array_keeps_its_memory(gpu, peer, noise, live, protocol):
    pixels = noise(SHAPE)
    with pixlane.Device(gpu.name, shared_context=True) as device, device.upload(pixels) as frame:
        array = peer.take[protocol](frame)
    del frame
    gc.collect()
    assert live() == 1
    assert_array_equal(peer.get(array), pixels)
    del array
    gc.collect()
    assert live() == 0


def test_a_wrapped_frame_waits_for_the_current_stream(gpu, peer):
    array = peer.put(np.zeros(SHAPE, np.uint8))
    frame = gpu.wrap(array)
    with peer.side_stream() as busy:
        fill_late(peer, array, 3, frame)
        assert busy()
        assert frame.sums() == [3 * 64 * 64]


def test_a_wrapped_frame_waits_for_the_stream_that_the_array_interface_names(gpu, peer):
    array = peer.put(np.zeros(SHAPE, np.uint8))
    with peer.side_stream() as busy:
        named = interface_only(array)
        if isinstance(peer, PyTorch):
            named.__cuda_array_interface__["stream"] = peer.module.cuda.current_stream().cuda_stream
        frame = gpu.wrap(named)
        fill_late(peer, array, 3, frame)
        assert busy()
        assert frame.sums() == [3 * 64 * 64]
        frame.close()


@pytest.mark.parametrize("protocol", ["dlpack", "interface"])
def test_an_exported_frame_waits_for_every_stream(gpu, peer, protocol):
    frame = gpu.new_frame(*SHAPE, "gray8")
    array = peer.take[protocol](frame.region(0, 0, *SHAPE))
    with peer.side_stream() as busy:
        fill_late(peer, array, 3, frame)
    assert busy()
    assert frame.sums() == [3 * 64 * 64]


def test_gpu_memory_is_refused_where_the_hosts_is_wanted(gpu, cpu, peer):
    array, frame = peer.put(np.ones(SHAPE, np.uint8)), gpu.new_frame(*SHAPE, "gray8")
    for mistake in (gpu.upload, gpu.pin, cpu.wrap, gpu.new_flat_field().correct_image, lambda a: frame.download(out=a)):
        with pytest.raises(pixlane.BadPointerError, match="GPU's memory"):
            mistake(array)
    assert gpu.wrap(array).sums() == [64 * 64]


def test_what_cannot_be_wrapped(gpu, private, peer):
    array = peer.put(np.ones(SHAPE, np.uint8))
    with pytest.raises(pixlane.InvalidError, match="contiguous copy"):
        gpu.wrap(array[:, ::2])
    with pytest.raises(pixlane.InvalidError, match="float64"):
        gpu.wrap(peer.put(np.ones(SHAPE)))
    with pytest.raises(pixlane.MismatchError, match="shared"):
        private.wrap(array)


def test_host_memory_is_refused_where_the_gpus_is_wanted(gpu):
    host = np.ones(SHAPE, np.uint8)
    with pytest.raises(pixlane.BadPointerError, match=r"Device\.upload"):
        gpu.wrap(host)
    with pytest.raises(pixlane.Error, match="host address"):
        gpu.wrap(SimpleNamespace(__cuda_array_interface__=host.__array_interface__))
    assert gpu.upload(host).sums() == [64 * 64]


def test_what_cannot_be_exported(gpu, private):
    frame = gpu.new_frame(*SHAPE, "gray8")
    with pytest.raises(TypeError, match=r"Frame\.download"):
        np.asarray(frame)
    with pytest.raises(BufferError, match=r"Frame\.download"):
        frame.__dlpack__(dl_device=(1, 0))
    with pytest.raises(pixlane.MismatchError, match="shared_context=True"):
        gpu.wrap(private.new_frame(*SHAPE, "gray8"))
