// Short ways to make objects and to ask about them.
#include "check.h"

static inline pxl_handle with_number(const char *name, double value) {
	pxl_handle options;
	OK(pxl_options_create(&options));
	OK(pxl_options_set_number(options, name, value));
	return options;
}

static inline pxl_handle with_text(const char *name, const char *value) {
	pxl_handle options;
	OK(pxl_options_create(&options));
	OK(pxl_options_set_text(options, name, value));
	return options;
}

static inline pxl_handle open_device(pxl_handle options) {
	pxl_handle device;
	OK(pxl_device_open("", options, &device));
	return device;
}

static inline int is_cpu(pxl_handle device) {
	char name[32] = "";
	OK(pxl_get_text(device, "name", name, sizeof name));
	return strcmp(name, "cpu") == 0;
}

static inline pxl_handle blank(pxl_handle device, int width, int height, int format) {
	pxl_handle frame;
	OK(pxl_frame_create(device, width, height, format, &frame));
	return frame;
}

static inline pxl_handle upload(pxl_handle device, const void *pixels, long long length, int width, int height,
                                long long stride, int format) {
	pxl_handle frame = blank(device, width, height, format);
	OK(pxl_frame_upload(frame, pixels, length, width, height, stride, format, 0));
	return frame;
}

// offset_by returns a flat field that only adds, and fits frames of any size.
static inline pxl_handle offset_by(pxl_handle device, double offset) {
	pxl_handle options = with_number("offset", offset), calibration, flatfield;
	OK(pxl_calibration_create(options, &calibration));
	OK(pxl_flatfield_create(device, calibration, &flatfield));
	OK(pxl_close(calibration));
	OK(pxl_close(options));
	return flatfield;
}

static inline double number(pxl_handle object, const char *name) {
	double value = NAN;
	OK(pxl_get_number(object, name, &value));
	return value;
}

static inline pxl_handle pipeline_of(pxl_handle device, const char *job, pxl_handle options) {
	pxl_handle pipeline;
	OK(pxl_pipeline_create(device, job, options, &pipeline));
	return pipeline;
}

// next_result returns 0 after the last.
static inline pxl_handle next_result(pxl_handle pipeline) {
	pxl_handle result;
	int ended;
	if (OK(pxl_pipeline_fetch(pipeline, 60, &ended, &result))) CHECK(ended == !result);
	return result;
}

static inline double cell(pxl_handle result, const char *step, int row, const char *column) {
	double value = NAN;
	OK(pxl_result_number(result, step, row, column, &value));
	return value;
}

static inline double sum_of(pxl_handle gray) {
	double sum = NAN;
	int channels;
	OK(pxl_sums(gray, &sum, 1, &channels));
	return sum;
}
