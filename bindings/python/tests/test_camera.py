import itertools
import os
import time

import numpy as np
import pytest

import pixlane

NAME = os.environ.get("PIXLANE_TEST_CAMERA", "")
TRIGGERED = {"Width": 64, "Height": 48.0, "PixelFormat": "Mono8", "TriggerSource": "Software", "TriggerMode": "On"}

pytestmark = pytest.mark.skipif(not NAME, reason="needs the fake camera, in the network that bindings_test.go makes")


def ramp(frame_id):
    return (np.add.outer(np.arange(48), np.arange(64)) + frame_id) % 255


def test_listing_and_features(device):
    assert pixlane.cameras()[0] == pixlane.CameraInfo("camera:0", "Aravis", "Fake", "GV01", "gige", "127.0.0.1")
    with device.open_camera(NAME, features=[("Width", 10), ("Width", 20)]) as camera:
        camera.set({"TestBoolean": True}, ExposureTimeAbs=10000.0)
        features = camera.features()
        assert (camera.info.model, camera.get("TestBoolean"), features["Width"].value) == ("Fake", "true", "20")
        assert features["TriggerMode"].choices == ("Off", "On")
        assert (features["Width"].max, features["SensorWidth"].writable) == (2048, False)
        with pytest.raises(pixlane.InvalidError, match="did you mean Width"):
            camera.set(Widht=1)
        with pytest.raises(pixlane.InvalidError, match="no feature's name and value"):
            camera.set(TestStringReg="a\nWidth=5")


def test_triggers(device):
    with device.open_camera(NAME, features=TRIGGERED) as camera:
        assert camera.read(timeout=0.1) is None
        for _ in range(3):
            camera.trigger()
            frame, _ = next(camera)
            np.testing.assert_array_equal(frame.download(), ramp(camera.stamp.frame_id))
        assert (camera.stamp.lost, camera.dropped) == (0, 0)


def test_a_slow_pipeline_gets_the_newest_and_is_told_of_the_rest(device):
    with device.open_camera(NAME, features={**TRIGGERED, "TriggerMode": "Off"}, queue="newest") as camera:
        pipeline, results = device.new_pipeline([pixlane.op.Stats()], depth=1, pictures=True), []
        for result in itertools.islice(pipeline.run(camera), 5):
            np.testing.assert_array_equal(result.picture.download(), ramp(result.frame_id))
            results.append(result)
            dropped = camera.dropped
            while camera.dropped == dropped:
                time.sleep(0.01)
        assert sum(result.lost for result in results) >= 3
        for before, after in itertools.pairwise(results):
            assert after.frame_id == (before.frame_id + after.lost) % 65535 + 1
            assert after.camera_time > before.camera_time
        assert next(pipeline.run([ramp(0).astype(np.uint8)])).lost is None


def test_a_job_gives_its_queue_and_then_frames_go_one_at_a_time(device):
    job = {"steps": [{"op": "stats"}], "camera": {"queue": "newest"}}
    with device.open_camera(NAME, features={**TRIGGERED, "TriggerMode": "Off"}, queue=1000) as camera:
        results = []
        for result in itertools.islice(device.new_pipeline(job, depth=4).run(camera), 5):
            results.append(result)
            dropped, end = camera.dropped, time.monotonic() + 60
            while camera.dropped == dropped:
                assert time.monotonic() < end, "the queue is still the long one"
                time.sleep(0.01)
        assert sum(result.lost for result in results) >= 3


def test_mistakes(device):
    address = "rtsp://me:hunter2@127.0.0.1:1/live"
    for read in (device.open_video, device.read, device.read_all):
        with pytest.raises(pixlane.FileError, match=r"^rtsp://127\.0\.0\.1:1/live is not a file; open it as a camera"):
            list(read(address))
    for wrong, advice in [
        ({"name": 0}, "is named camera:"),
        ({"queue": "last"}, "newest"),
        ({"features": "Width=3"}, "as in"),
    ]:
        with pytest.raises(pixlane.InvalidError, match=advice):
            device.open_camera(**{"name": NAME, **wrong})


def test_ctrl_c_ends_a_wait_for_a_trigger(python):
    assert "interrupted" in python(f"""
import os, signal, threading, pixlane
with pixlane.Device("cpu").open_camera({NAME!r}, features={TRIGGERED}) as camera:
    try:
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        next(camera)
    except KeyboardInterrupt:
        print("interrupted")
""")
