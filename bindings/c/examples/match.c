// Finds a masked pattern in a picture, reads back the whole score map, and finds the pattern where it is turned.
#include "check.h"

enum { MOST = 20 };

int main(int argc, char **argv) {
	if (argc != 5) {
		fprintf(stderr, "usage: match PICTURE PATTERN MASK SCORES.tif\n");
		return 2;
	}
	pxl_handle device, frame, part, mask, pattern, options, map;
	check(pxl_device_open("", 0, &device));
	check(pxl_frame_read(device, argv[1], 0, &frame));
	check(pxl_frame_read(device, argv[2], 0, &part));
	check(pxl_frame_read(device, argv[3], 0, &mask));
	check(pxl_pattern_create(part, mask, 0, &pattern));

	double matches[MOST][PXL_MATCH_COLUMNS];
	int count, more;
	check(pxl_options_create(&options));
	check(pxl_options_set_number(options, "threshold", 0.9));
	check(pxl_find(pattern, frame, options, matches[0], MOST * PXL_MATCH_COLUMNS, PXL_MATCH_COLUMNS, &count, &more));
	for (int i = 0; i < count; i++)
		printf("match at %.0f,%.0f scores %.3f\n", matches[i][PXL_MATCH_X], matches[i][PXL_MATCH_Y], matches[i][PXL_MATCH_SCORE]);
	if (more) printf("and more\n");

	int width = property(frame, "width") - property(pattern, "width") + 1;
	int height = property(frame, "height") - property(pattern, "height") + 1;
	check(pxl_frame_create(device, width, height, PXL_GRAY32F, &map));
	check(pxl_scores(pattern, map, frame));
	check(pxl_frame_write(map, argv[4]));

	long long stride = width * sizeof(float), close = 0;
	float *scores = malloc(stride * height);
	check(pxl_frame_download(map, scores, stride * height, width, height, stride, PXL_GRAY32F));
	for (int i = 0; i < width * height; i++) close += scores[i] > 0.5f;
	printf("%lld of %dx%d positions score over 0.5\n", close, width, height);

	// Angles and scales belong to a pattern, which then has no score map.
	pxl_handle angles, turned;
	check(pxl_options_create(&angles));
	check(pxl_options_set_number(angles, "min_angle", 45));
	check(pxl_options_set_number(angles, "max_angle", 135));
	check(pxl_pattern_create(part, mask, angles, &turned));
	check(pxl_find(turned, frame, options, matches[0], MOST * PXL_MATCH_COLUMNS, PXL_MATCH_COLUMNS, &count, &more));
	for (int i = 0; i < count; i++)
		printf("match around %.1f,%.1f is turned by %.0f degrees\n", matches[i][PXL_MATCH_CX], matches[i][PXL_MATCH_CY], matches[i][PXL_MATCH_ANGLE]);

	free(scores);
	check(pxl_close(angles));
	check(pxl_close(options));
	check(pxl_close(device));
	return 0;
}
