"""Memory lives for as long as anything uses it, and no longer."""

import ctypes
import gc
import weakref

import numpy as np
import pytest

import pixlane
from pixlane import _native


def test_closing(live):
    with pixlane.Device() as device:
        with device.new_frame(4, 4, "gray8") as frame:
            region = frame.region(0, 0, 2, 2)
        frame.close()
        other = device.new_frame(4, 4, "gray8")
        assert live() == 2
    assert live() == 0
    for use in (frame.sums, region.sums, other.sums, device.new_flat_field):
        with pytest.raises(pixlane.ClosedError, match="closed"):
            use()
    other.close()


def test_an_object_keeps_its_owners_until_it_is_collected(live):
    region = pixlane.Device().upload(np.ones((4, 4), np.uint8)).region(0, 0, 3, 2)
    gc.collect()
    assert (region.sums(), live()) == ([6], 3)
    del region
    assert live() == 0


def test_set_up_leaves_no_handles_behind(device, noise, live):
    with device.new_flat_field([noise((4, 4))], median=True), device.new_pattern(noise((4, 4)), mask=noise((4, 4))):
        assert live() == 2


@pytest.mark.parametrize(
    "hold",
    [
        lambda cpu, array: cpu.wrap(array),
        lambda cpu, array: cpu.wrap(array).region(0, 0, 2, 2),
        lambda cpu, array: cpu.pin(array),
        lambda cpu, array: cpu.new_flat_field().submit(array),
        lambda cpu, array: cpu.new_flat_field().submit(array + 1, out=array),
    ],
    ids=["frame", "region", "pin", "source of a job", "destination of a job"],
)
def test_an_array_is_held_until_its_user_is_closed(cpu, hold):
    array = np.ones((4, 4), np.uint8)
    user, array = hold(cpu, array), weakref.ref(array)
    gc.collect()
    assert array() is not None
    user.close()
    assert array() is None


def test_an_interrupt_loses_no_handle(cpu, live, monkeypatch):
    """Ctrl-C's exception comes as a C call returns. A job lost then would go on writing to a freed array."""
    flat_field, call = cpu.new_flat_field(), _native.call

    def interrupted(*arguments):
        call(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(_native, "call", interrupted)
    with pytest.raises(KeyboardInterrupt):
        flat_field.submit(np.ones((4, 4), np.uint8))
    monkeypatch.undo()
    gc.collect()
    assert live() == 1


@pytest.mark.parametrize("export", [np.asarray, np.from_dlpack])
def test_an_exported_array_outlives_its_frame_and_device(export, live):
    source = np.full((4, 4), 7, np.uint8)
    with pixlane.Device("cpu") as cpu, cpu.upload(source) as own, cpu.wrap(source) as wrapped:
        arrays = [export(own)[1:], export(wrapped)[1:]]
    source = weakref.ref(source)
    gc.collect()
    assert (np.sum(arrays), source() is not None, live()) == (2 * 12 * 7, True, 2)
    del arrays
    assert (source(), live()) == (None, 0)


def test_borrow(cpu, live):
    frame = cpu.new_frame(3, 2, "gray8")
    with frame.borrow() as memory:
        ctypes.memset(memory.pointer + memory.stride, 5, 2)
    assert frame.download().tolist() == [[0, 0, 0], [5, 5, 0]]
    assert (memory.context, memory.stream, live()) == (0, 0, 1)
