"""Mistakes raise the exception of their kind, and leave the device usable."""

import copy
import pickle

import numpy as np
import pytest

import pixlane
from pixlane import InvalidError, MismatchError, TooLargeError

IMAGE = np.arange(12, dtype=np.uint8).reshape(3, 4)


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda d: pixlane.Device("tpu"), InvalidError, "tpu"),
        (lambda d: pixlane.Device(0), TypeError, "cuda:0"),
        (lambda d: pixlane.Device("cuda:99"), pixlane.UnavailableError, "(?i)cuda"),
        (lambda d: pixlane.Device("cpu\0a"), InvalidError, "zero character"),
        (lambda d: d.new_frame(4, 3, "grey8"), InvalidError, "grey8"),
        (lambda d: d.new_frame(-4, 3, "gray8"), InvalidError, "-4"),
        (lambda d: d.new_frame(2**21, 3, "gray8"), TooLargeError, "2097152"),
        (lambda d: d.new_frame(2**32 + 4, 3, "gray8"), TooLargeError, "4294967300"),
        (lambda d: d.new_frame(4.5, 3, "gray8"), TypeError, "float"),
        (lambda d: d.new_flat_field(flat="flat.tif"), InvalidError, "not str.*Device.read"),
        (lambda d: d.new_pattern(IMAGE, mask="mask.png"), InvalidError, "not str.*Device.read"),
        (lambda d: d.new_pattern(IMAGE, method=5), InvalidError, "takes text"),
        (lambda d: d.upload(IMAGE, white_level=256), InvalidError, "256"),
        (lambda d: d.upload(IMAGE).histogram(0), InvalidError, "bins"),
        (lambda d: d.upload(IMAGE).histogram(min=-5), InvalidError, "both its ends"),
        (lambda d: d.upload(IMAGE).histogram(2**30), pixlane.Error, "65536"),
        (lambda d: d.upload(IMAGE).copy(out=d.upload(IMAGE.T)), MismatchError, "3x4"),
        (lambda d: d.upload(IMAGE).copy(out=pixlane.Device("cpu").upload(IMAGE)), MismatchError, "device"),
        (lambda d: d.new_flat_field(flat=[]), InvalidError, "flat has no frames"),
        (lambda d: d.new_flat_field(flat=[IMAGE, IMAGE.T]), MismatchError, "3x4"),
        (lambda d: d.new_flat_field().correct(IMAGE), TypeError, "Device.upload"),
        (lambda d: d.new_pattern(IMAGE, method="sad"), InvalidError, "sad"),
        (lambda d: d.new_pattern(pixlane.Device("cpu").upload(IMAGE)), MismatchError, "another device"),
        (lambda d: d.new_pattern(IMAGE).scores(d.upload(IMAGE[1:])), MismatchError, "does not fit"),
        (lambda d: d.new_pattern(IMAGE).find(d.upload(IMAGE), max_matches=0), InvalidError, "max_matches"),
        (lambda d: d.new_pattern(IMAGE, angle=(30, -30)), InvalidError, "angles are 30 to -30"),
        (lambda d: d.new_pattern(IMAGE, angle=30), InvalidError, "angle is 30, and must be a pair"),
        (lambda d: d.new_pattern(IMAGE, scale=(0, 0)), InvalidError, "scales are 0 to 0"),
        (lambda d: d.new_pattern(IMAGE, angle=(0, 9), search="exact"), InvalidError, "cannot turn or scale"),
        (lambda d: d.new_pattern(IMAGE, scale=(1, 2), method="sqdiff"), InvalidError, "not by sqdiff"),
        (lambda d: d.new_pattern(IMAGE, search="pyramid").scores(d.upload(IMAGE)), InvalidError, "no score map"),
        (lambda d: d.new_pattern(IMAGE, angle=(0, 0)).scores(d.upload(IMAGE)), InvalidError, "no score map"),
        (lambda d: d.new_encoder(64, 48, quality=0), InvalidError, "from 1, the best"),
        (lambda d: d.new_encoder(64, 48, quality=20.5), InvalidError, "whole number from 1 to 51"),
        (lambda d: d.new_encoder(64, 48, bit_rate=5000.5), InvalidError, "whole number from 1000 to 2000000000"),
        (lambda d: d.new_encoder(64, 48, key_interval=-1), InvalidError, "whole number from 1 to 2147483647"),
        (lambda d: d.open_camera("camera:none", queue=1.5), InvalidError, "whole number from 1 to 1000"),
        (lambda d: d.open_screen(region=(0, 0, 9.5, 9)), InvalidError, '"width" is 9.5.*from 1 to'),
        (lambda d: d.open_screen(region=(0.5, 0, 9, 9)), InvalidError, '"x" is 0.5.*from 0 to'),
        (lambda d: pixlane.Device("cpu", threads=1.5), InvalidError, "whole number from 1 to 4096"),
        (lambda d: copy.copy(d.upload(IMAGE)), TypeError, "cannot be pickled or copied"),
    ],
)
def test_mistakes(device, mistake, kind, words):
    with pytest.raises(kind, match=words) as caught:
        mistake(device)
    assert not str(caught.value).startswith("pxl_")
    assert device.upload(IMAGE).sums() == [66]


def test_zero_threads_are_the_default():
    pixlane.Device("cpu", threads=0).close()


def test_an_error_can_cross_processes():
    with pytest.raises(InvalidError) as caught:
        pixlane.Device("tpu")
    arrived = pickle.loads(pickle.dumps(caught.value))
    assert (type(arrived), str(arrived), arrived.cuda_code) == (InvalidError, str(caught.value), 0)


def test_a_device_describes_itself():
    with pixlane.Device("cpu", kernels="portable", threads=1) as cpu:
        assert (cpu.name, cpu.kernels, cpu.fallback) == ("cpu", "portable", None)
        assert cpu.model
    with pixlane.Device("auto") as chosen:
        if chosen.fallback is None:
            assert chosen.model == pixlane.gpus()[0]
        else:
            assert chosen.name == "cpu"
