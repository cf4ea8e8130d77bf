// The options and columns of finding, and stopping a search. With an argument, it reads real pictures from the current folder.
#include <time.h>

#include "objects.h"

static pxl_handle device;
static double found[8][PXL_MATCH_COLUMNS];

static pxl_handle pattern_of(pxl_handle frame, pxl_handle mask, pxl_handle options) {
	pxl_handle pattern;
	OK(pxl_pattern_create(frame, mask, options, &pattern));
	return pattern;
}

static pxl_handle turning(double degrees) {
	pxl_handle options = with_number("min_angle", -degrees);
	OK(pxl_options_set_number(options, "max_angle", degrees));
	return options;
}

static int find(pxl_handle pattern, pxl_handle frame, pxl_handle options) {
	int count = -1, more;
	OK(pxl_find(pattern, frame, options, found[0], 8 * PXL_MATCH_COLUMNS, PXL_MATCH_COLUMNS, &count, &more));
	return count;
}

static void columns_and_options(void) {
	// The part is there at half its contrast, and below that inverted.
	static unsigned char part[12][16], scene[60][40];
	memset(scene, 128, sizeof scene);
	for (int y = 0; y < 12; y++) {
		for (int x = 0; x < 16; x++) {
			part[y][x] = noise() % 128 * 2;
			scene[5 + y][7 + x] = 64 + part[y][x] / 2, scene[40 + y][9 + x] = 255 - part[y][x];
		}
	}
	pxl_handle image = upload(device, IMAGE(part, PXL_GRAY8)), frame = upload(device, IMAGE(scene, PXL_GRAY8)), made;
	pxl_handle same = pattern_of(image, 0, 0), any = pattern_of(image, 0, with_text("polarity", "any"));
	CHECK(find(same, frame, 0) == 1 && found[0][PXL_MATCH_Y] == 5 && fabs(found[0][PXL_MATCH_CONTRAST] - 0.5) < 0.001);
	CHECK(found[0][PXL_MATCH_VISIBLE] == 1 && found[0][PXL_MATCH_WIDTH] == 16 && found[0][PXL_MATCH_HEIGHT] == 12);
	CHECK(found[0][PXL_MATCH_AT_LIMIT] == 0);
	CHECK(find(any, frame, 0) == 2);
	CHECK(find(any, frame, with_number("min_contrast", 0.6)) == 1 && found[0][PXL_MATCH_Y] == 40);

	double narrow[3][7] = {[2] = {-1}};
	int count, more;
	OK(pxl_find(any, frame, 0, narrow[0], 2 * 7, 7, &count, &more));
	CHECK(count == 2 && narrow[0][PXL_MATCH_Y] + narrow[1][PXL_MATCH_Y] == 45 && narrow[1][PXL_MATCH_SCALE] == 1 && narrow[2][0] == -1);

	FAILS(PXL_INVALID, "unknown polarity", pxl_pattern_create(image, 0, with_text("polarity", "dark"), &made));
	FAILS(PXL_INVALID, "leave one of them out", pxl_pattern_create(image, image, with_number("auto_mask", 1), &made));
	FAILS(PXL_INVALID, "from 0.1 to 1", pxl_find(same, frame, with_number("min_visible", 0), narrow[0], 7, 7, &count, &more));
	FAILS(PXL_INVALID, "pyramid search", pxl_find(same, frame, with_number("min_visible", 0.5), narrow[0], 7, 7, &count, &more));
	FAILS(PXL_INVALID, "takes none", pxl_apply_with("stats", 0, frame, with_number("bins", 1), &made));
}

static void ambiguity(void) {
	static unsigned char track[32][32], speckle[32][32];
	for (int i = 0; i < 32 * 32; i++) track[i / 32][i % 32] = i / 32 / 8 == 1 ? 200 : 30, speckle[i / 32][i % 32] = noise();
	char notes[1024];
	OK(pxl_get_text(pattern_of(upload(device, IMAGE(track, PXL_GRAY8)), 0, 0), "notes", notes, sizeof notes));
	CHECK(strstr(notes, "slides left and right"));
	OK(pxl_get_text(pattern_of(upload(device, IMAGE(speckle, PXL_GRAY8)), 0, 0), "notes", notes, sizeof notes));
	CHECK(!*notes);
}

static pxl_handle slow_pattern, slow_frame, stopper;

// Each of these goes on until it is stopped, so it does not matter when that comes.
static void *keep_finding(void *unused) {
	int status, count, more;
	while (!(status = pxl_find(slow_pattern, slow_frame, stopper, found[0], 1, 1, &count, &more))) continue;
	FAILS(PXL_CANCELLED, "pxl_cancel", status);
	return unused;
}

static void *keep_applying(void *unused) {
	int status;
	pxl_handle result;
	while (!(status = pxl_apply_with("find pattern=noise.png angle=-180:180", 0, slow_frame, stopper, &result))) continue;
	FAILS(PXL_CANCELLED, "pxl_cancel", status);
	return unused;
}

static void cancelling(void) {
	static unsigned char part[128][128], scene[1080][1920];
	for (size_t i = 0; i < sizeof part; i++) part[i / 128][i % 128] = noise();
	for (size_t i = 0; i < sizeof scene; i++) scene[i / 1920][i % 1920] = noise();
	pxl_handle image = upload(device, IMAGE(part, PXL_GRAY8));
	OK(pxl_frame_write(image, "noise.png"));
	slow_pattern = pattern_of(image, 0, turning(180)), slow_frame = upload(device, IMAGE(scene, PXL_GRAY8));
	for (int i = 0; i < 2; i++) {
		OK(pxl_options_create(&stopper));
		thread worker = start(i ? keep_applying : keep_finding, NULL);
		for (time_t began = time(NULL); time(NULL) == began;) continue;
		OK(pxl_cancel(stopper));
		join(worker);
	}
	keep_finding(NULL);
	FAILS(PXL_CANCELLED, "pxl_cancel", pxl_scores_with(pattern_of(image, 0, 0), blank(device, 1, 1, PXL_GRAY32F), image, stopper));
	CHECK(find(slow_pattern, image, with_number("threshold", 0.9)) == 1);
}

static pxl_handle picture(const char *path) {
	pxl_handle frame;
	OK(pxl_frame_read(device, path, 0, &frame));
	return frame;
}

// The poses were fitted apart from pixlane, to about half a pixel.
static int is_among(int count, double x, double y, double angle) {
	int hits = 0;
	for (int i = 0; i < count; i++) {
		hits += hypot(found[i][PXL_MATCH_CX] - x, found[i][PXL_MATCH_CY] - y) < 1 && fabs(found[i][PXL_MATCH_ANGLE] - angle) < 1;
	}
	return hits == 1;
}

static void real_parts(void) {
	pxl_handle clip = picture("parts/clip.png"), clips = picture("fastest-ipm/Src8.bmp"), how = turning(180);
	pxl_handle masked = pattern_of(clip, picture("parts/clip_mask.png"), how), cut_off = picture("parts/clip_5pc_out.png");
	CHECK(is_among(find(masked, cut_off, 0), 78.6, 104.8, -12.9) && fabs(found[0][PXL_MATCH_VISIBLE] - 0.95) < 0.03);
	CHECK(!is_among(find(masked, cut_off, with_number("min_visible", 1)), 78.6, 104.8, -12.9) || found[0][PXL_MATCH_AT_LIMIT]);
	CHECK(find(pattern_of(clip, 0, turning(5)), clips, with_number("threshold", 0.5)) >= 1 && found[0][PXL_MATCH_AT_LIMIT] == 1);

	OK(pxl_options_set_number(how, "auto_mask", 1));
	CHECK(find(pattern_of(clip, 0, how), clips, 0) == 3);
	CHECK(is_among(3, 168.6, 344.8, -12.9) && is_among(3, 356.1, 168.8, 25.6) && is_among(3, 464.6, 197.8, 68.3));
	CHECK(find(pattern_of(picture("parts/led.png"), 0, with_text("method", "edges")), picture("parts/led_shadow.png"), 0) == 6);
}

int main(int argc, char **argv) {
	(void)argv;
	device = open_device(0);
	if (argc > 1) {
		RUN(real_parts);
	} else {
		RUN(columns_and_options);
		RUN(ambiguity);
		RUN(cancelling);
	}
	OK(pxl_close_all());
	return verdict();
}
