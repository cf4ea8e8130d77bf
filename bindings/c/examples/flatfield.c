// Calibrates once, and then corrects a stream of frames in a frame grabber's own buffers.
#include "check.h"

enum { BUFFERS = 3, FRAMES = 10 };

static void add(pxl_handle device, pxl_handle calibration, int role, const char *path) {
	pxl_handle frame;
	check(pxl_frame_read(device, path, 0, &frame));
	check(pxl_calibration_add(calibration, role, frame));
	check(pxl_close(frame));
}

int main(int argc, char **argv) {
	if (argc != 5) {
		fprintf(stderr, "usage: flatfield FLAT DARK RAW OUTPUT   (all 16-bit grey)\n");
		return 2;
	}
	pxl_handle device, calibration, flatfield, camera, pin, jobs[BUFFERS] = {0};
	check(pxl_device_open("", 0, &device));
	check(pxl_calibration_create(0, &calibration));
	add(device, calibration, PXL_FLAT, argv[1]);
	add(device, calibration, PXL_DARK, argv[2]);
	check(pxl_flatfield_create(device, calibration, &flatfield));
	check(pxl_close(calibration));

	// One picture stands in for the camera. The grabber's ring of buffers is pinned once, as a whole.
	check(pxl_frame_read(device, argv[3], 0, &camera));
	int width = property(camera, "width"), height = property(camera, "height");
	long long stride = (2 * width + 63) / 64 * 64, size = stride * height;
	char *ring = malloc(BUFFERS * size), *buffer = ring;
	check(pxl_pin(device, ring, BUFFERS * size, &pin));

	// Each buffer is corrected in place while the next ones fill.
	for (int i = 0; i < FRAMES; i++) {
		pxl_handle *job = &jobs[i % BUFFERS];
		buffer = ring + i % BUFFERS * size;
		if (*job) check(pxl_wait(*job)); // the buffer now holds frame i - BUFFERS, corrected
		check(pxl_frame_download(camera, buffer, size, width, height, stride, PXL_GRAY16));
		check(pxl_correct_submit(flatfield, buffer, size, width, height, stride, PXL_GRAY16,
		                         buffer, size, width, height, stride, PXL_GRAY16, 0, job));
	}
	for (int i = 0; i < BUFFERS; i++) check(pxl_wait(jobs[i]));
	printf("corrected %d frames of %dx%d with %d bad samples\n", FRAMES, width, height, property(flatfield, "bad_samples"));

	check(pxl_frame_upload(camera, buffer, size, width, height, stride, PXL_GRAY16, 0));
	check(pxl_frame_write(camera, argv[4]));
	check(pxl_close(pin)); // before the memory goes
	free(ring);
	check(pxl_close(device));
	return 0;
}
