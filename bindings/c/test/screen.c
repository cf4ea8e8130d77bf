// Captures a 320x240 screen that is white but for a 40x30 patch of (200, 100, 50) at (16, 8).
#include "objects.h"

static void *wait_long(void *source) {
	double seconds;
	pxl_handle frame;
	FAILS(PXL_CLOSED, "", pxl_source_next(*(pxl_handle *)source, &seconds, &frame));
	return NULL;
}

int main(void) {
	int count, x, y, width, height;
	char name[64] = "";
	OK(pxl_monitor_count(&count));
	OK(pxl_monitor_info(0, &x, &y, &width, &height, name, sizeof name));
	CHECK(count == 1 && x == 0 && y == 0 && width == 320 && height == 240 && name[0]);
	FAILS(PXL_UNAVAILABLE, "no monitor 1", pxl_monitor_info(1, &x, &y, &width, &height, name, sizeof name));

	pxl_handle device = open_device(0), options = with_number("hide_cursor", 1), source, frame, pattern;
	FAILS(PXL_UNAVAILABLE, "no monitor 1", pxl_screen_open(device, with_number("monitor", 1), &source));
	FAILS(PXL_INVALID, "empty", pxl_screen_open(device, with_number("x", 1), &source));
	const char *names[] = {"x", "y", "width", "height", "fps"};
	for (int i = 0; i < 5; i++) OK(pxl_options_set_number(options, names[i], (double[]){10, 4, 64, 48, 500}[i]));
	OK(pxl_screen_open(device, options, &source));
	double seconds;
	// This is more frames than a capture has pictures.
	for (int i = 0; i < 40; i++) {
		unsigned pixels[48][64], wrong = 0;
		OK(pxl_source_next(source, &seconds, &frame));
		OK(pxl_frame_download(frame, IMAGE(pixels, PXL_BGRX8)));
		for (y = 4; y < 52; y++)
			for (x = 10; x < 74; x++)
				wrong += (pixels[y - 4][x - 10] & 0xffffff) != (x >= 16 && x < 56 && y >= 8 && y < 38 ? 0xc86432 : 0xffffff);
		CHECK(wrong == 0 && lround(seconds * 500) == i + number(source, "dropped"));
		OK(pxl_frame_copy(frame, blank(device, 64, 48, PXL_BGRX8))); // which must not show in the next
	}
	OK(pxl_source_next(source, &seconds, &frame));
	OK(pxl_pattern_create(frame, 0, 0, &pattern));
	OK(pxl_close(source));
	FAILS(PXL_CLOSED, "frame", pxl_close(frame));
	CHECK(number(pattern, "width") == 64);

	// A pipeline gives a result without waiting for the next tick, and closing it ends that wait.
	pxl_handle pipeline = pipeline_of(device, "steps: [{op: stats, region: [16, 8, 40, 30]}]", 0);
	OK(pxl_screen_open(device, with_number("fps", 0.001), &source));
	OK(pxl_pipeline_submit_source(pipeline, source));
	pxl_handle result = next_result(pipeline);
	for (int c = 0; c < 3; c++) CHECK(cell(result, "stats", c, "mean") == 200 >> c);
	OK(pxl_close(pipeline));

	// Closing the device ends a wait for a tick that is far off.
	OK(pxl_screen_open(device, with_number("fps", 0.001), &source));
	OK(pxl_source_next(source, &seconds, &frame));
	CHECK(number(frame, "width") == 320);
	long long before = live();
	thread waiter = start(wait_long, &source);
	while (live() == before) continue; // until the wait has ended the last frame
	OK(pxl_close(device));
	join(waiter);
	OK(pxl_close_all());
	CHECK(live() == 0);
	return verdict();
}
