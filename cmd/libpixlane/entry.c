//go:build cgo

// The exported functions. They pass pointers on as numbers, because Go ends the process if it finds a wild one.

#include <stdio.h>

#include "_cgo_export.h"
#include "pixlane.h"
#include "process.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

#define AT(pointer) ((GoUintptr)(pointer))

#define RETURN(call)                             \
	do {                                         \
		if (process_forked()) return PXL_FORKED; \
		visit v = process_enter();               \
		int outcome = (call);                    \
		process_leave(v);                        \
		return outcome;                          \
	} while (0)

// MAKE is RETURN for a function that makes an object.
#define MAKE(handle, call)                           \
	do {                                             \
		if (process_forked() && handle) *handle = 0; \
		RETURN(call);                                \
	} while (0)

EXPORT int pxl_version(int *version) { RETURN(goVersion(AT(version))); }

EXPORT int pxl_error_text(int status, char *text, long long length) {
	if (process_forked() && text && length > 0) {
		snprintf(text, length, "pixlane cannot work in a process that was forked after it was loaded; "
		                       "start the child with exec or \"spawn\", or load the library only after the fork");
		return PXL_OK;
	}
	RETURN(goErrorText(status, AT(text), length));
}

EXPORT int pxl_error_cuda(int status, int *code) { RETURN(goErrorCUDA(status, AT(code))); }

EXPORT int pxl_close(pxl_handle handle) { RETURN(goClose(handle)); }

EXPORT int pxl_close_all(void) { RETURN(goCloseAll()); }

EXPORT int pxl_live_count(long long *count) { RETURN(goLiveCount(AT(count))); }

EXPORT int pxl_get_number(pxl_handle handle, const char *name, double *value) {
	RETURN(goGetNumber(handle, AT(name), AT(value)));
}

EXPORT int pxl_get_text(pxl_handle handle, const char *name, char *text, long long length) {
	RETURN(goGetText(handle, AT(name), AT(text), length));
}

EXPORT int pxl_options_create(pxl_handle *options) { MAKE(options, goOptionsCreate(AT(options))); }

EXPORT int pxl_options_set_number(pxl_handle options, const char *name, double value) {
	RETURN(goOptionsSetNumber(options, AT(name), value));
}

EXPORT int pxl_options_set_text(pxl_handle options, const char *name, const char *value) {
	RETURN(goOptionsSetText(options, AT(name), AT(value)));
}

EXPORT int pxl_gpu_count(int *count) { RETURN(goGPUCount(AT(count))); }

EXPORT int pxl_gpu_model(int index, char *text, long long length) { RETURN(goGPUModel(index, AT(text), length)); }

EXPORT int pxl_device_open(const char *name, pxl_handle options, pxl_handle *device) {
	MAKE(device, goDeviceOpen(AT(name), options, AT(device)));
}

EXPORT int pxl_pin(pxl_handle device, void *memory, long long length, pxl_handle *pin) {
	MAKE(pin, goPin(device, AT(memory), length, AT(pin)));
}

EXPORT int pxl_frame_create(pxl_handle device, int width, int height, int format, pxl_handle *frame) {
	MAKE(frame, goFrameCreate(device, width, height, format, AT(frame)));
}

EXPORT int pxl_frame_upload(pxl_handle frame, const void *pixels, long long length, int width, int height,
                            long long stride, int format, double white) {
	RETURN(goFrameUpload(frame, AT(pixels), length, width, height, stride, format, white));
}

EXPORT int pxl_frame_download(pxl_handle frame, void *pixels, long long length, int width, int height, long long stride,
                              int format) {
	RETURN(goFrameDownload(frame, AT(pixels), length, width, height, stride, format));
}

EXPORT int pxl_frame_copy(pxl_handle dst, pxl_handle src) { RETURN(goFrameCopy(dst, src)); }

EXPORT int pxl_frame_region(pxl_handle frame, int x, int y, int width, int height, pxl_handle *region) {
	MAKE(region, goFrameRegion(frame, x, y, width, height, AT(region)));
}

EXPORT int pxl_frame_read(pxl_handle device, const char *path, int page, pxl_handle *frame) {
	MAKE(frame, goFrameRead(device, AT(path), page, AT(frame)));
}

EXPORT int pxl_page_count(const char *path, int *count) { RETURN(goPageCount(AT(path), AT(count))); }

EXPORT int pxl_frame_write(pxl_handle frame, const char *path) { RETURN(goFrameWrite(frame, AT(path))); }

EXPORT int pxl_frame_wrap(pxl_handle device, void *pixels, long long length, int width, int height, long long stride,
                          int format, double white, void *stream, pxl_handle *frame) {
	MAKE(frame, goFrameWrap(device, AT(pixels), length, width, height, stride, format, white, AT(stream), AT(frame)));
}

EXPORT int pxl_frame_borrow(pxl_handle frame, void **pixels, long long *stride, void **context, void **stream,
                            pxl_handle *loan) {
	MAKE(loan, goFrameBorrow(frame, AT(pixels), AT(stride), AT(context), AT(stream), AT(loan)));
}

EXPORT int pxl_calibration_create(pxl_handle options, pxl_handle *calibration) {
	MAKE(calibration, goCalibrationCreate(options, AT(calibration)));
}

EXPORT int pxl_calibration_add(pxl_handle calibration, int role, pxl_handle frame) {
	RETURN(goCalibrationAdd(calibration, role, frame));
}

EXPORT int pxl_flatfield_create(pxl_handle device, pxl_handle calibration, pxl_handle *flatfield) {
	MAKE(flatfield, goFlatFieldCreate(device, calibration, AT(flatfield)));
}

EXPORT int pxl_correct(pxl_handle flatfield, pxl_handle dst, pxl_handle src) { RETURN(goCorrect(flatfield, dst, src)); }

EXPORT int pxl_correct_host(pxl_handle flatfield,
                            void *dst, long long dst_length, int dst_width, int dst_height, long long dst_stride, int dst_format,
                            const void *src, long long src_length, int src_width, int src_height, long long src_stride, int src_format,
                            double white) {
	RETURN(goCorrectHost(flatfield, AT(dst), dst_length, dst_width, dst_height, dst_stride, dst_format,
	                     AT(src), src_length, src_width, src_height, src_stride, src_format, white));
}

EXPORT int pxl_correct_submit(pxl_handle flatfield,
                              void *dst, long long dst_length, int dst_width, int dst_height, long long dst_stride, int dst_format,
                              const void *src, long long src_length, int src_width, int src_height, long long src_stride, int src_format,
                              double white, pxl_handle *job) {
	MAKE(job, goCorrectSubmit(flatfield, AT(dst), dst_length, dst_width, dst_height, dst_stride, dst_format,
	                          AT(src), src_length, src_width, src_height, src_stride, src_format, white, AT(job)));
}

EXPORT int pxl_wait(pxl_handle job) { RETURN(goWait(job)); }

EXPORT int pxl_sums(pxl_handle frame, double *sums, long long length, int *channels) {
	RETURN(goSums(frame, AT(sums), length, AT(channels)));
}

EXPORT int pxl_stats(pxl_handle frame, double *table, long long length, int columns, int *channels) {
	RETURN(goStats(frame, AT(table), length, columns, AT(channels)));
}

EXPORT int pxl_histogram(pxl_handle frame, int bins, pxl_handle options, long long *counts, long long length,
                         int *channels, double *low, double *high) {
	RETURN(goHistogram(frame, bins, options, AT(counts), length, AT(channels), AT(low), AT(high)));
}

EXPORT int pxl_balance(pxl_handle dst, pxl_handle src, pxl_handle options, double *gains, long long length, int *count) {
	RETURN(goBalance(dst, src, options, AT(gains), length, AT(count)));
}

EXPORT int pxl_pattern_create(pxl_handle frame, pxl_handle mask, pxl_handle options, pxl_handle *pattern) {
	MAKE(pattern, goPatternCreate(frame, mask, options, AT(pattern)));
}

EXPORT int pxl_find(pxl_handle pattern, pxl_handle frame, pxl_handle options, double *table, long long length,
                    int columns, int *count, int *more) {
	RETURN(goFind(pattern, frame, options, AT(table), length, columns, AT(count), AT(more)));
}

EXPORT int pxl_scores(pxl_handle pattern, pxl_handle dst, pxl_handle src) { RETURN(goScores(pattern, dst, src)); }

EXPORT int pxl_opengl_open(pxl_handle device, long long texture, pxl_handle *source) {
	MAKE(source, goOpenGLOpen(device, texture, AT(source)));
}

EXPORT int pxl_d3d11_open(pxl_handle device, void *texture, pxl_handle *source) {
	MAKE(source, goD3D11Open(device, AT(texture), AT(source)));
}

EXPORT int pxl_monitor_count(int *count) { RETURN(goMonitorCount(AT(count))); }

EXPORT int pxl_monitor_info(int index, int *x, int *y, int *width, int *height, char *text, long long length) {
	RETURN(goMonitorInfo(index, AT(x), AT(y), AT(width), AT(height), AT(text), length));
}

EXPORT int pxl_screen_open(pxl_handle device, pxl_handle options, pxl_handle *source) {
	MAKE(source, goScreenOpen(device, options, AT(source)));
}

EXPORT int pxl_video_open(pxl_handle device, const char *path, pxl_handle *source) {
	MAKE(source, goVideoOpen(device, AT(path), AT(source)));
}

EXPORT int pxl_source_next(pxl_handle source, double *time, pxl_handle *frame) {
	MAKE(frame, goSourceNext(source, AT(time), AT(frame)));
}

EXPORT int pxl_encoder_create(pxl_handle device, int width, int height, pxl_handle options, pxl_handle *encoder) {
	MAKE(encoder, goEncoderCreate(device, width, height, options, AT(encoder)));
}

EXPORT int pxl_encoder_create_mp4(pxl_handle device, const char *path, int width, int height, pxl_handle options,
                                  pxl_handle *encoder) {
	MAKE(encoder, goEncoderCreateMP4(device, AT(path), width, height, options, AT(encoder)));
}

EXPORT int pxl_encode(pxl_handle encoder, pxl_handle frame, double time) { RETURN(goEncode(encoder, frame, time)); }

EXPORT int pxl_encoder_fetch(pxl_handle encoder, double wait, void *data, long long length, long long *size,
                             double *time, int *key) {
	RETURN(goEncoderFetch(encoder, wait, AT(data), length, AT(size), AT(time), AT(key)));
}

EXPORT int pxl_encoder_request_key(pxl_handle encoder) { RETURN(goEncoderRequestKey(encoder)); }

EXPORT int pxl_encoder_finish(pxl_handle encoder) { RETURN(goEncoderFinish(encoder)); }
