// Takes pictures through a job whose step "parts" finds a pattern, and saves what the job made of the last that failed.
#include "check.h"

enum { MOST = 100 };

static void report(pxl_handle result, char **names, const char *reject) {
	const char *name = names[property(result, "index")];
	if (property(result, "passed")) {
		printf("%s passes\n", name);
	} else {
		char failed[1024];
		pxl_handle picture;
		check(pxl_get_text(result, "failed", failed, sizeof failed));
		printf("%s fails: %s\n", name, failed);
		check(pxl_result_picture(result, &picture));
		check(pxl_frame_write(picture, reject));
		check(pxl_close(picture));
	}
	double x[MOST], y[MOST];
	int rows;
	check(pxl_result_column(result, "parts", "cx", x, MOST, &rows));
	check(pxl_result_column(result, "parts", "cy", y, MOST, &rows));
	for (int i = 0; i < rows; i++) printf("  part at %.1f,%.1f\n", x[i], y[i]);
}

int main(int argc, char **argv) {
	if (argc < 4) {
		fprintf(stderr, "usage: inspect JOB PICTURE... REJECT.tif\n");
		return 2;
	}
	char **names = argv + 2;
	int count = argc - 3, submitted = 0, ended = 0;
	pxl_handle device, options, pipeline, frame, result;
	check(pxl_device_open("", 0, &device));
	check(pxl_options_create(&options));
	check(pxl_options_set_number(options, "pictures", 1));
	check(pxl_pipeline_open(device, argv[1], options, &pipeline));

	while (!ended) {
		// Keep the pipeline full. A camera's buffer would go to pxl_pipeline_submit.
		while (submitted < count && property(pipeline, "pending") < property(pipeline, "depth")) {
			check(pxl_frame_read(device, names[submitted++], 0, &frame));
			check(pxl_pipeline_submit_frame(pipeline, frame, 0, 0));
			check(pxl_close(frame));
		}
		if (submitted == count) check(pxl_pipeline_finish(pipeline));
		check(pxl_pipeline_fetch(pipeline, 1, &ended, &result));
		if (result) {
			report(result, names, argv[argc - 1]);
			check(pxl_close(result));
		}
	}
	check(pxl_close(options));
	check(pxl_close(device));
	return 0;
}
