// Times the library's own share of a call, and a pinned host-to-host correction of 2048x2048 gray16.
#include <time.h>

#include "objects.h"

enum { SIDE = 2048, SIZE = 2 * SIDE * SIDE, RUNS = 501, JOBS = 3 };

#define AT(pointer) pointer, SIZE, SIDE, SIDE, 2 * SIDE, PXL_GRAY16

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static unsigned short *pinned(pxl_handle device, int level, int spread) {
	unsigned short *pixels = (unsigned short *)pages(SIZE);
	for (int i = 0; i < SIDE * SIDE; i++) pixels[i] = level + noise() % spread;
	pxl_handle pin;
	OK(pxl_pin(device, pixels, SIZE, &pin));
	return pixels;
}

int main(void) {
	pxl_handle device = open_device(0), calibration, flatfield, jobs[JOBS];
	unsigned short *raw = pinned(device, 200, 30000), *out[JOBS];
	for (int i = 0; i < JOBS; i++) out[i] = pinned(device, 0, 1);
	OK(pxl_calibration_create(0, &calibration));
	OK(pxl_calibration_add(calibration, PXL_FLAT, upload(device, AT(pinned(device, 30000, 5000)))));
	OK(pxl_calibration_add(calibration, PXL_DARK, upload(device, AT(pinned(device, 100, 20)))));
	OK(pxl_flatfield_create(device, calibration, &flatfield));

	double times[RUNS], begin = now();
	for (int i = 0; i < 10000; i++) live();
	printf("a call that vets one pointer and does nothing: %.2f us\n", (now() - begin) / 10000);

	for (int i = -100; i < RUNS && !failures; i++) {
		begin = now();
		OK(pxl_correct_host(flatfield, AT(out[0]), AT(raw), 0));
		if (i >= 0) times[i] = now() - begin;
	}
	if (failures) return verdict();
	qsort(times, RUNS, sizeof *times, ascending);
	printf("pxl_correct_host, pinned 2048x2048 gray16: median %.1f us (10%%: %.1f, 90%%: %.1f)\n", times[RUNS / 2], times[RUNS / 10], times[RUNS * 9 / 10]);

	begin = now();
	for (int i = 0; i < RUNS + JOBS; i++) {
		if (i >= JOBS) OK(pxl_wait(jobs[i % JOBS]));
		if (i < RUNS) OK(pxl_correct_submit(flatfield, AT(out[i % JOBS]), AT(raw), 0, &jobs[i % JOBS]));
	}
	printf("pxl_correct_submit, %d in flight: %.1f us a frame\n", JOBS, (now() - begin) / RUNS);
	CHECK(out[0][SIDE * SIDE - 1] > 0 && memcmp(out[0], out[1], SIZE) == 0);
	return verdict();
}
