"""Encoding, and reading videos, against FFmpeg."""

import multiprocessing
import shutil
import subprocess
import sys
from time import sleep

import numpy as np
import pytest

import pixlane

needs_ffmpeg = pytest.mark.skipif(not (shutil.which("ffmpeg") and shutil.which("ffprobe")), reason="needs FFmpeg")
PICTURES = np.array([np.full((48, 64, 3), (20 * i, 60, 220 - 10 * i), np.uint8) for i in range(10)])


def feed(device, encoder):
    for i, picture in enumerate(PICTURES):
        encoder.encode(device.upload(picture), i / 25)


def decode(path, pixel_format="rgb24"):
    options = ["-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", pixel_format, "-"]
    source = ["-r", "25", "-i", path]  # without a rate, FFmpeg 4 repeats frames
    return np.frombuffer(subprocess.check_output(["ffmpeg", "-v", "error", *source, *options]), np.uint8).astype(int)


@needs_ffmpeg
def test_stream(device, tmp_path):
    with device.new_encoder(64, 48, key_interval=4, encoder="x264") as encoder:
        assert encoder.fetch(0.01) is None
        feed(device, encoder)
        encoder.finish()
        packets = list(iter(encoder.fetch, None))
        assert (encoder.name, encoder.dropped, encoder.notes) == ("x264", 0, [])
        with pytest.raises(pixlane.InvalidError, match="wait"):
            encoder.fetch(-1)
        with pytest.raises(pixlane.ClosedError):
            feed(device, encoder)
    assert [p.time for p in packets] == [i / 25 for i in range(10)]
    assert packets[0].key
    assert not all(p.key for p in packets)
    (tmp_path / "a.h264").write_bytes(b"".join(p.data for p in packets))
    np.testing.assert_allclose(decode(tmp_path / "a.h264"), PICTURES.ravel(), atol=4)


@needs_ffmpeg
@pytest.mark.parametrize(
    ("profile", "preset", "profile_idc"), [("baseline", None, 66), (None, "fast", 66), ("high", "fast", 100)]
)
def test_the_profile_is_chosen(device, profile, preset, profile_idc):
    with device.new_encoder(64, 48, encoder="x264", profile=profile, preset=preset) as encoder:
        feed(device, encoder)
        encoder.finish()
        assert encoder.fetch().data[5] == profile_idc


def test_a_keyframe_comes_on_request(device, noise):
    if device.name == "cpu" and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg or a GPU")
    frame = device.upload(noise((256, 256)))
    with device.new_encoder(256, 256, encoder="x264" if device.name == "cpu" else "cuda") as encoder:
        for time in range(4):
            if time == 2:
                encoder.request_key()
            encoder.encode(frame, time)
        encoder.finish()
        assert [p.key for p in iter(encoder.fetch, None)] == [True, False, True, False]


@needs_ffmpeg
def test_the_bit_rate_changes(device, noise):
    frame = device.upload(noise((256, 256)))
    with device.new_encoder(256, 256, quality=1) as encoder:
        with pytest.raises(pixlane.InvalidError, match="bit rate is 5"):
            encoder.set_bit_rate(5)
        encoder.encode(frame, 0)
        encoder.set_bit_rate(100_000)
        encoder.encode(frame, 1)
        encoder.finish()
        fine, coarse = iter(encoder.fetch, None)
    assert coarse.key
    assert len(coarse.data) < len(fine.data) / 4


@needs_ffmpeg
def test_a_slow_fetch_drops_frames(device, noise):
    frame = device.upload(noise((256, 256)))
    with device.new_encoder(256, 256, live=True, max_delay=0.001) as encoder:
        for time in range(40):
            encoder.encode(frame, time)
            sleep(0.01)
        encoder.finish()
        times = [p.time for p in iter(encoder.fetch, None)]
        assert len(times) == 40 - encoder.dropped <= 5
    assert times[-1] == 39


@needs_ffmpeg
def test_a_large_packet(device, noise, tmp_path):
    picture = noise((512, 512))
    with device.new_encoder(512, 512, quality=1) as encoder:
        encoder.encode(device.upload(picture), 0)
        encoder.finish()
        assert (tmp_path / "a.h264").write_bytes(encoder.fetch().data) > 200_000
    np.testing.assert_allclose(decode(tmp_path / "a.h264", "gray"), picture.ravel(), atol=4)


@needs_ffmpeg
def test_mp4_and_back(device, live, tmp_path):
    path = tmp_path / "é.mp4"
    with pixlane.Device() as other:
        encoder = other.new_encoder(64, 48, mp4=path, fps=25)
        feed(other, encoder)
    np.testing.assert_allclose(decode(path), PICTURES.ravel(), atol=4)

    with device.open_video(path) as video:
        assert (video.width, video.height, video.format, video.frames, video.fps) == (64, 48, "rgb8", 10, 25)
        assert video.duration == pytest.approx(0.4)
        frames, pictures, times = zip(*((frame, frame.download(), time) for frame, time in video), strict=True)
        with pytest.raises(pixlane.ClosedError):
            frames[0].sums()
    np.testing.assert_allclose(np.array(pictures, int), PICTURES, atol=4)
    assert times == pytest.approx([i / 25 for i in range(10)])
    assert live() == 0

    frame, _ = next(device.open_video(path))  # which keeps its source
    assert frame.sums()[1] == pytest.approx(64 * 48 * 60, rel=0.07)
    del frame
    assert live() == 0


@needs_ffmpeg
@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_finish_while_a_fork_lives(device, tmp_path):
    with device.new_encoder(64, 48, mp4=tmp_path / "a.mp4", encoder="x264") as encoder:
        feed(device, encoder)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply(abs, (-1,)) == 1
            encoder.finish()
            np.testing.assert_allclose(decode(tmp_path / "a.mp4"), PICTURES.ravel(), atol=4)


def test_mistakes(device, tmp_path):
    with pytest.raises(pixlane.FileError, match="missing"):
        device.open_video(tmp_path / "missing.mp4")
    with pytest.raises(pixlane.InvalidError, match="not both"):
        device.new_encoder(64, 48, quality=10, bit_rate=100_000)


@needs_ffmpeg
def test_a_video_through_a_pipeline(device, tmp_path):
    with device.new_encoder(64, 48, mp4=tmp_path / "a.mp4") as encoder:
        feed(device, encoder)
    pipeline = device.new_pipeline([pixlane.op.Stats()])
    for form in (lambda video: video), (lambda video: (pair for pair in video)):
        with device.open_video(tmp_path / "a.mp4") as video:
            results = list(pipeline.run(form(video)))
        np.testing.assert_allclose([r.time for r in results], np.arange(10) / 25, atol=1e-4)
        np.testing.assert_allclose([r.tables["stats"]["mean"] for r in results], PICTURES[:, 0, 0], atol=4)
