// Calls the library from several threads at once.
#include "objects.h"

enum { THREADS = 6 };

static pxl_handle device;
static _Atomic pxl_handle current;
static _Atomic int stop, sums;

static void on_all(void *(*work)(void *), void (*meanwhile)(void)) {
	thread threads[THREADS];
	for (size_t i = 0; i < THREADS; i++) threads[i] = start(work, (void *)i);
	if (meanwhile) meanwhile();
	for (int i = 0; i < THREADS; i++) join(threads[i]);
}

// Fewer in all than the library keeps.
static int statuses[THREADS][150];

static void *fail(void *id) {
	pxl_handle frame;
	for (int i = 0; i < 150; i++) statuses[(size_t)id][i] = pxl_frame_create(device, -(int)(size_t)id, i, PXL_GRAY8, &frame);
	return NULL;
}

static void *ask(void *id) {
	int neighbor = ((size_t)id + 1) % THREADS;
	for (int i = 0; i < 150; i++) {
		char text[256], want[32];
		OK(pxl_error_text(statuses[neighbor][i], text, sizeof text));
		snprintf(want, sizeof want, "size %dx%d ", -neighbor, i);
		CHECK(strstr(text, want));
	}
	return NULL;
}

static void texts_follow_their_statuses(void) {
	on_all(fail, NULL);
	on_all(ask, NULL);

	// A text that has made way for newer ones is not mistaken for one of them.
	for (int i = 0; i < 1024; i++) pxl_close(0);
	FAILS(PXL_INVALID, "makes no sense", statuses[0][0]);
	char text[64];
	OK(pxl_error_text(-7, text, sizeof text));
	CHECK(strstr(text, "not a status"));

	// Text is cut between characters.
	pxl_handle none;
	int status = pxl_device_open("\xc3\xb6", 0, &none);
	OK(pxl_error_text(status, text, sizeof text));
	char *letter = strstr(text, "\xc3\xb6");
	if (CHECK(letter) && OK(pxl_error_text(status, text, letter - text + 2))) CHECK(*letter == 0);
}

static void *use(void *unused) {
	while (!stop) {
		double sum;
		int channels;
		pxl_handle region;
		int status = pxl_frame_region(current, 0, 0, 2, 1, &region);
		if (status == PXL_OK) status = pxl_sums(region, &sum, 1, &channels);
		if (status == PXL_OK) CHECK(sum == 3), sums++;
		else if (status % PXL_KINDS != PXL_CLOSED) OK(status);
	}
	return unused;
}

static pxl_handle new_frame(void) {
	unsigned char pixels[1][2] = {{1, 2}};
	return upload(device, IMAGE(pixels, PXL_GRAY8));
}

static void replace(void) {
	for (int i = 0; i < 100 && !failures; i++) {
		for (int before = sums; sums == before && !failures;) live();
		if (i % 50 == 49) {
			OK(pxl_close_all());
			device = open_device(0);
		} else {
			OK(pxl_close(current));
		}
		current = new_frame();
	}
	stop = 1;
}

static void closing_races_with_use(void) {
	current = new_frame();
	on_all(use, replace);
	OK(pxl_close(device));
	CHECK(live() == 0);
}

int main(void) {
	device = open_device(0);
	RUN(texts_follow_their_statuses);
	RUN(closing_races_with_use);
	return verdict();
}
