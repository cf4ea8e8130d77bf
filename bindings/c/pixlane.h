/*
 * pixlane: capture, correct, measure, search and encode frames on a GPU or the CPU.
 * Link with libpixlane.so or pixlane.dll (64-bit only). The manual is docs/c.md.
 *
 * The rules are the same throughout:
 *
 * - Every function returns a status, which is 0 on success. See "Errors".
 * - Any thread may call any function. A call is complete when it returns, and keeps no pointer that it was given.
 *   The exceptions say so.
 * - Objects are handles: 64-bit numbers that are never 0 and never used twice. pxl_close frees one of any kind.
 *   A function that makes one stores it through its last argument, and stores 0 there if it fails.
 * - No pointer may be null. No handle may be 0, except `options`, `mask` and pxl_apply's `dst`, where 0 means none.
 * - An array is a pointer and a `length`, which counts elements, or bytes for `void *` and `char *`.
 * - Text is UTF-8 and ends with a zero byte. Text that is returned is cut to fit; 1024 bytes are enough in practice.
 * - An image in the caller's memory is six arguments:
 *       pixels          its lowest address
 *       length          the number of bytes from there on that belong to the caller
 *       width, height   in pixels
 *       stride          the distance in BYTES from a row to the one below it; negative if the top row is stored last
 *       format          PXL_GRAY16, say
 *   The row stored last needs no padding, and padding is never written.
 * - `white` is the level at which samples saturate, such as 4095 for 12 bits held in 16. 0 means the type's maximum.
 *
 * Later versions only add: functions, constants, names of options and properties, and columns at the end of tables.
 */
#ifndef PIXLANE_H
#define PIXLANE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long long pxl_handle;

/* ---- Version ---- */

/* Goes up whenever something is added to this header. */
#define PXL_VERSION 9

/* Gives the PXL_VERSION of the library, which serves programs written for that version or a lower one. */
int pxl_version(int *version);

/* ---- Errors ----
 *
 * A failure's status is a positive number of its own, by which any thread can fetch its text later.
 * Its last two decimal digits are its kind: compare `status % PXL_KINDS`, not the status, with these.
 * Later versions may add kinds.
 */
#define PXL_KINDS 100

#define PXL_OK 0
#define PXL_INVALID 1        /* an argument or option that makes no sense */
#define PXL_MISMATCH 2       /* two things that do not go together, by size, format or device */
#define PXL_TOO_LARGE 3      /* a size past one of the limits */
#define PXL_BAD_HANDLE 4     /* 0, or a number that never was a handle */
#define PXL_CLOSED 5         /* a handle that has been closed, by itself or with its owner */
#define PXL_WRONG_KIND 6     /* a handle to another kind of object */
#define PXL_BAD_POINTER 7    /* null, not readable, not writable, or device memory where host memory is wanted */
#define PXL_SHORT_BUFFER 8   /* a length too small for the image or the results */
#define PXL_UNAVAILABLE 9    /* a device, screen, camera or encoder that this machine does not have, or no longer has */
#define PXL_OUT_OF_MEMORY 10 /* the device has no room left, and stays usable */
#define PXL_DEVICE_LOST 11   /* nothing on the device works any more: close it */
#define PXL_DRIVER 12        /* another failure of the CUDA driver, or of a texture's */
#define PXL_FILE 13          /* a file that cannot be read or written */
#define PXL_FORKED 14        /* a call in a process that was forked after the library was loaded */
#define PXL_INTERNAL 15      /* a bug in pixlane */
#define PXL_FULL 16          /* a pipeline has no room for a frame until a result has been fetched */
#define PXL_CANCELLED 17     /* a call that pxl_cancel has stopped */

/* Says what went wrong and what to do. The latest 1024 failures are kept; an older one gets the text of its kind. */
int pxl_error_text(int status, char *text, long long length);

/* Gives the CUresult behind a failure, or 0 if the driver had no part in it. */
int pxl_error_cuda(int status, int *code);

/* ---- Objects of every kind ---- */

/* Frees an object. Closing a device closes all that was made on it, closing a source closes its frame, and closing a
 * frame closes its regions. It waits for jobs, and cuts short a pipeline's work and a wait for a frame, a packet, a result
 * or room. Other calls in flight go on, so let them return before freeing memory that they use. The handle is gone even
 * if this fails. */
int pxl_close(pxl_handle handle);

/* Closes every handle in the process, jobs and loans too. It is for hosts that can lose handles, as an aborted VI does. */
int pxl_close_all(void);

/* Counts the handles that are open in the process. */
int pxl_live_count(long long *count);

/* Give a property of an object.
 *   device      text "name" ("cpu" or "cuda:N"), "model", "kernels", and "fallback" (why "auto" took no GPU, or empty)
 *   frame       numbers "width", "height", "format", "white_level" (the one in force; infinite for floats that have
 *               none), and "x" and "y" (a region's place in the whole frame), text "bayer" (as "RGGB", if it is known)
 *   flat field  numbers "bad_samples", "width" and "height" (0 if frames of any size fit), "transmission" (1 if it was
 *               made with that switch or for the logarithm), and "flat_after" (1 if it has one)
 *   pattern     numbers "width" and "height", text "notes" (in which way it can be mistaken for itself, if it can)
 *   texture     text "route" (how the last frame came: "mapped", "copied" on the GPU, or "read back") and "notes" (why)
 *   screen      number "dropped" (ticks that had no frame), text "notes"
 *   camera      text "name", "vendor", "model", "serial", "transport", "address" and "notes", number "dropped" (all the
 *               frames lost so far), and of the last frame read: "frame_id", "camera_time" and "lost" (just before it)
 *   video       numbers "width", "height", "format", "frames", "fps" and "duration", as the file lists them, or 0
 *   encoder     text "name" ("nvenc", "cuda" or "x264") and "notes", number "dropped" (live frames that it had no time for)
 *   pipeline    numbers "depth" and "pending" (frames whose results have not been fetched), text "notes"
 *   result      numbers "index" (of its frame, from 0), "time" and "passed" (1 if every check held, or there is none),
 *               text "failed" (a line with the value of each check that did not hold), "tables" (a line for each step
 *               that made one: its op, a space and its name), "columns" (a line for each of those, with spaces between
 *               the names) and "notes" (from pxl_apply and pxl_camera_list); number "camera" (1 if its frame is from
 *               one, and then it has "frame_id", "camera_time" and "lost" too); numbers "stale" (1 if its picture is
 *               an old one, so that it has no rows) and "screen" (1 if it is from one, and then it has "origin_x" and
 *               "origin_y", its place on the desktop)
 * "notes" are the latest few things that a user might not expect, such as a slower route, with a line for each.
 */
int pxl_get_number(pxl_handle handle, const char *name, double *value);
int pxl_get_text(pxl_handle handle, const char *name, char *text, long long length);

/* ---- Options ----
 *
 * A set of named values. Each function that takes one lists the names it knows, and refuses any other. A switch is the
 * number 0 or 1. The function reads the values during the call, so the set may be changed, reused or closed afterwards.
 */
int pxl_options_create(pxl_handle *options);
int pxl_options_set_number(pxl_handle options, const char *name, double value);
int pxl_options_set_text(pxl_handle options, const char *name, const char *value);

/* Stops the calls of pxl_find, pxl_scores_with, pxl_apply_with and pxl_camera_open that were given this set, and returns
 * at once. They fail with PXL_CANCELLED within about 0.2 s. So do all later ones with this set, so make a new one. */
int pxl_cancel(pxl_handle options);

/* ---- Devices ---- */

/* Counts the GPUs. If there are none, it stores 0 and fails with the reason. */
int pxl_gpu_count(int *count);

/* Names the hardware of the device "cuda:index". */
int pxl_gpu_model(int index, char *text, long long length);

/* Opens "cpu", "cuda", "cuda:N", or "auto" for the first GPU if it works and the CPU if not.
 * The empty name stands for the environment variable PIXLANE_DEVICE, and then "auto".
 *   "shared_context"  switch: use CUDA's primary context, as the CUDA runtime, CuPy and PyTorch do, so that pointers can
 *                     pass both ways. The default is a private context, which cudaDeviceReset cannot harm.
 *   "kernels"         text: force a slower variant of the kernels
 *   "threads"         number: how many cores the CPU uses; all by default
 */
int pxl_device_open(const char *name, pxl_handle options, pxl_handle *device);

/* Page-locks the caller's memory in place, so that images inside it move to and from a GPU several times faster.
 * Do it once, and close the pin before the memory is freed or moved. Ranges must not overlap.
 * On the CPU, and on GPUs that cannot pin, it succeeds and changes nothing. */
int pxl_pin(pxl_handle device, void *memory, long long length, pxl_handle *pin);

/* ---- Formats ----
 *
 * A format is a layout plus a sample type, as in PXL_BGRA + PXL_U16. The common ones have names.
 */
#define PXL_GRAY 16
#define PXL_RGB 32
#define PXL_BGR 48
#define PXL_RGBA 64
#define PXL_BGRA 80
#define PXL_RGBX 96 /* the fourth sample means nothing */
#define PXL_BGRX 112

#define PXL_U8 1
#define PXL_U16 2
#define PXL_F32 3
#define PXL_I16 4 /* in the caller's memory only: it becomes PXL_F32 on its way to a device */

#define PXL_GRAY8 17
#define PXL_GRAY16 18
#define PXL_GRAY32F 19
#define PXL_RGB8 33
#define PXL_BGR8 49
#define PXL_RGBA8 65
#define PXL_BGRA8 81
#define PXL_BGRX8 113

/* ---- Frames: images in a device's memory ---- */

/* Allocates a frame of zeros. */
int pxl_frame_create(pxl_handle device, int width, int height, int format, pxl_handle *frame);

/* Copies an image, and its white level, into a frame of the same size and format. */
int pxl_frame_upload(pxl_handle frame, const void *pixels, long long length, int width, int height, long long stride,
                     int format, double white);

/* Is pxl_frame_upload for a frame as a camera sends it, which goes to the device as it is, and is unpacked there.
 * `format` is GenICam's name, such as "Mono12p" or "BayerRG8", or V4L2's, such as "SRGGB10P" or "YUYV"; see docs/raw.md.
 * `length` is that of exactly one frame, whose last row needs no padding, and a `stride` of 0 means that no row has any.
 * `shift` is the number of unused bits below samples that are held in words of 16. A `white` of 0 is the format's own.
 * The frame is PXL_GRAY8 for 8 bits, PXL_GRAY16 for more, and PXL_RGB8 for YUV. It learns any Bayer pattern. */
int pxl_frame_upload_raw(pxl_handle frame, const void *pixels, long long length, int width, int height,
                         long long stride, const char *format, int shift, double white);

/* Is pxl_frame_upload_raw into a new frame. */
int pxl_frame_unpack(pxl_handle device, const void *pixels, long long length, int width, int height, long long stride,
                     const char *format, int shift, double white, pxl_handle *frame);

/* Copies a frame into an image of the same size and format. */
int pxl_frame_download(pxl_handle frame, void *pixels, long long length, int width, int height, long long stride,
                       int format);

/* Copies src, and its white level, to a frame of the same size and format on the same device. */
int pxl_frame_copy(pxl_handle dst, pxl_handle src);

/* Makes a frame that shares a part of another's pixels. It keeps the whole frame's coordinates: x and y are given in
 * them, and so are the matches found in it. */
int pxl_frame_region(pxl_handle frame, int x, int y, int width, int height, pxl_handle *region);

/* Reads a TIFF, FITS, PNG, JPEG, BMP, PNM or .npy file into a new frame. `page` counts the frames of a stack from 0. */
int pxl_frame_read(pxl_handle device, const char *path, int page, pxl_handle *frame);

/* Gives the number of pages that pxl_frame_read finds in a file. */
int pxl_page_count(const char *path, int *count);

/* Writes the kind of file that the path's ending names. It appears whole, replacing any that was there, or not at all. */
int pxl_frame_write(pxl_handle frame, const char *path);

/* Makes a frame of the caller's memory, with no copy. Close the frame before the memory is freed.
 * On a GPU, which needs "shared_context", `pixels` is device memory. `stream` is the CUstream or cudaStream_t that
 * writes to it (null for the default stream). It is waited for before each use, so it too must outlive the frame.
 * The driver is asked about the memory's kind, device and range now and before each use.
 * On the CPU `pixels` is writable host memory and `stream` is null. */
int pxl_frame_wrap(pxl_handle device, void *pixels, long long length, int width, int height, long long stride,
                   int format, double white, void *stream, pxl_handle *frame);

/* Lends a frame's memory to the caller's own code: the address of its top-left pixel, its stride in bytes, and the
 * CUcontext and CUstream to queue work on. The context is not made current. On the CPU the address is the host's,
 * and the context and the stream are null.
 * pxl_close(loan), from any thread, waits for the work on the stream and ends the loan. Until then the memory stays
 * allocated, even if the frame or its device is closed. */
int pxl_frame_borrow(pxl_handle frame, void **pixels, long long *stride, void **context, void **stream,
                     pxl_handle *loan);

/* ---- Flat-field correction ----
 *
 * out = (raw - dark) * gain + offset, where gain = mean(flat - dark) / (flat - dark).
 * Collect frames in a calibration, make a flat field of it once, and correct any number of frames with that.
 */

/* Starts a calibration, which lives in host memory and belongs to no device.
 *   "combine"         text: how the frames of a role become one: their "mean" (the default), their "median", or the
 *                     "clipped" mean of the samples that lie near the median
 *   "median"          switch: another way to ask for the median
 *   "sigma"           number: how many standard deviations count as near; 3 by default
 *   "normalize"       switch: bring the flats to one level before they are combined
 *   "dark_exposure"   number: with this and a bias, a frame's dark is bias + (dark - bias) * exposure / dark_exposure
 *   "exposure"        number: that of the frames, in the same unit; the dark's by default. See also pxl_flatfield_for.
 *   "flat_exposure"   number: that of the flats. A scaled dark needs it, unless they have their own dark or are bias-free.
 *   "bias_free_dark"  switch: the bias has been subtracted from the dark already
 *   "bias_free_flat"  switch: the flat has neither bias nor dark left in it
 *   "keep_dead"       switch: take the flat as it is, so that a sample that does not respond is not bad, and gets a wild gain
 *   "hot_pixels"      number: samples are bad whose dark stands out by more than so many standard deviations
 *   "bayer"           text: "RGGB", "BGGR", "GRBG" or "GBRG", to keep the colours of a mosaic as they are; by default,
 *                     the pattern that its frames came with
 *   "offset"          number: added to every result
 *   "transmission"    switch: scale so that the flat becomes 1.0; needs PXL_F32 results
 *   "minus_log"       switch: give -ln of the transmission
 *   "repair"          switch: give each bad sample the median of its good neighbours
 */
int pxl_calibration_create(pxl_handle options, pxl_handle *calibration);

#define PXL_FLAT 1       /* a uniformly lit field; without one the gain is 1 */
#define PXL_DARK 2       /* taken with no light; without one it is 0 */
#define PXL_FLAT_DARK 3  /* the flat's own dark, for a flat taken at another exposure */
#define PXL_BAD_PIXELS 4 /* marks more samples as bad where it is not zero; a second one replaces the first */
#define PXL_BIAS 5       /* taken with no light and no exposure; without a dark it takes that one's place */
#define PXL_FLAT_AFTER 6 /* a second flat, from after a scan; see pxl_flatfield_for */

/* Adds a frame's present pixels in one of the roles above. Frames in one role are combined sample by sample. */
int pxl_calibration_add(pxl_handle calibration, int role, pxl_handle frame);

/* Works out the gains and keeps them on the device. The calibration may be closed afterwards. */
int pxl_flatfield_create(pxl_handle device, pxl_handle calibration, pxl_handle *flatfield);

/* Saves a flat field as a TIFF file, which appears whole, replacing any that was there, or not at all. */
int pxl_flatfield_save(pxl_handle flatfield, const char *path);

/* Loads what pxl_flatfield_save or the command has saved. It gives the same bits as it did then, and keeps its options.
 *   "channel"             text: for a file of several channels, the name of one, or its number from 0 in digits
 *   "offset", "exposure"  numbers: each takes the place of the file's, unless it is 0
 *   "repair"              switch: repair bad samples, even if the file does not ask for that
 *   "minus_log"           switch: give -ln of the transmission, which the file must be for
 */
int pxl_flatfield_load(pxl_handle device, const char *path, pxl_handle options, pxl_handle *flatfield);

/* Makes the flat field of one frame, which costs next to nothing, since it shares the memory of `flatfield` and ends
 * with it. An `exposure` other than 0 scales the dark. `along` is from 0 at PXL_FLAT to 1 at PXL_FLAT_AFTER. */
int pxl_flatfield_for(pxl_handle flatfield, double exposure, double along, pxl_handle *varied);

/* Copies a part of a flat field, for frames that are that region of the sensor. Its gains are still scaled by the mean
 * of the whole flat, but a repair finds only the neighbours inside it. */
int pxl_flatfield_region(pxl_handle flatfield, int x, int y, int width, int height, pxl_handle *region);

/* Corrects src into dst, which may be the same frame. dst has src's size and layout, and either its sample type
 * (results are rounded, and clamped to 0 and the white level) or PXL_F32 (the bare formula). */
int pxl_correct(pxl_handle flatfield, pxl_handle dst, pxl_handle src);

/* Is pxl_correct from host memory to host memory. dst is src itself or lies apart from it.
 * If both are pinned, the transfers to and from a GPU run at the same time. */
int pxl_correct_host(pxl_handle flatfield,
                     void *dst, long long dst_length, int dst_width, int dst_height, long long dst_stride, int dst_format,
                     const void *src, long long src_length, int src_width, int src_height, long long src_stride, int src_format,
                     double white);

/* Is pxl_correct_host for `count` images in turn, which spares a slow host the calls. Each image starts a `step` of
 * bytes after the one before, and each length is that of all the images. `exposure` is as for pxl_flatfield_for.
 * With PXL_FLAT_AFTER, the images are those from number `first` on, of `scan_frames` that lie between the two flats. */
int pxl_correct_stack(pxl_handle flatfield,
                      void *dst, long long dst_length, int dst_width, int dst_height, long long dst_stride, int dst_format,
                      const void *src, long long src_length, int src_width, int src_height, long long src_stride, int src_format,
                      double white, int count, long long dst_step, long long src_step, double exposure, int first, int scan_frames);

/* Starts pxl_correct_host and returns at once, so that several frames' transfers overlap one another and the caller's
 * work. Both images belong to the job until pxl_wait has returned. Jobs may finish in any order. */
int pxl_correct_submit(pxl_handle flatfield,
                       void *dst, long long dst_length, int dst_width, int dst_height, long long dst_stride, int dst_format,
                       const void *src, long long src_length, int src_width, int src_height, long long src_stride, int src_format,
                       double white, pxl_handle *job);

/* Waits for a job, closes it, and returns its status. pxl_close also waits, but drops the status. */
int pxl_wait(pxl_handle job);

/* ---- Measuring and white balance ----
 *
 * Channels are gray, or red, green, blue and any alpha, whatever their order in memory. There are at most 4.
 *
 * A `table` is an array of doubles, row after row. The caller says how many `columns` a row has and gets the first
 * that many, so a program keeps working when a later version has more.
 */

/* Gives the sum of each channel, exact for integer frames. It is faster than pxl_stats. */
int pxl_sums(pxl_handle frame, double *sums, long long length, int *channels);

#define PXL_STAT_SUM 0
#define PXL_STAT_MEAN 1
#define PXL_STAT_MIN 2
#define PXL_STAT_MAX 3
#define PXL_STAT_STDDEV 4     /* of the population */
#define PXL_STAT_SATURATED 5  /* the number of samples at or above the white level */
#define PXL_STAT_NON_FINITE 6 /* the number of samples left out of the rest as infinite or NaN */
#define PXL_STAT_COLUMNS 7

/* Gives a row for each channel. */
int pxl_stats(pxl_handle frame, double *table, long long length, int columns, int *channels);

/* Gives `bins` counts (1 to 65536) for each channel in turn, and the range from low to high that they divide equally.
 *   "min", "max"  numbers, set together: the range. By default it holds every finite sample: for integers it is 0 to one
 *                 more than the white level or any higher sample, and for floats the smallest sample to the largest.
 */
int pxl_histogram(pxl_handle frame, int bins, pxl_handle options, long long *counts, long long length, int *channels,
                  double *low, double *high);

/* White-balances src into dst, which has its size and format and may be the same frame, on the premise that the scene
 * is grey on average. `count` is the number of gains: 3 (red, green, blue), 4 (a mosaic's top-left 2x2 pixels, row by
 * row), or 0 for a grey frame, which is copied.
 *   "bayer"  text: the mosaic of a grey frame, as for pxl_calibration_create; by default, the one that it came with
 */
int pxl_balance(pxl_handle dst, pxl_handle src, pxl_handle options, double *gains, long long length, int *count);

/* ---- Pattern matching ---- */

/* Copies a frame of at most 4096 pixels a side as a pattern on the same device. A pixel counts where `mask`, a frame
 * of the same size, is not black and is at least half opaque. Without a mask, where the pattern is at least half opaque.
 *   "method"  text: "zncc" (the default), "ncc" or "sqdiff", which are OpenCV's TM_CCOEFF_NORMED, TM_CCORR_NORMED
 *             and TM_SQDIFF, or "edges", which compares the directions of edges, so that shadows and neighbours matter little
 *   "polarity"  text: "same" (the default), "reversed" or "any": whether a part may be light where the pattern is dark
 *   "auto_mask"  switch: make the mask by separating the part from a plain background; `mask` is then 0
 *   "gray"    switch: compare luma even if the pattern and the frame are both in colour, which is faster
 *   "min_angle", "max_angle"  numbers, set together: how far a part may be turned, in degrees counter-clockwise as seen
 *             on screen; -180 and 180 are any way
 *   "min_scale", "max_scale"  numbers, set together: how large a part may be, from 0.1 to 10 times the pattern
 *   "search"  text: "exact", which scores every position of the pattern as it is, or "pyramid", which goes from coarse
 *             to fine, scores by "zncc" or "edges" and makes no score map. The default is "pyramid" with angles, scales
 *             or "edges", which need it, and "exact" without. For "pyramid" this call also learns the pattern, so keep
 *             it for many frames.
 */
int pxl_pattern_create(pxl_handle frame, pxl_handle mask, pxl_handle options, pxl_handle *pattern);

#define PXL_MATCH_X 0 /* the position of the pattern's top-left pixel, were it neither turned nor scaled */
#define PXL_MATCH_Y 1
#define PXL_MATCH_CX 2 /* its centre, to a fraction of a pixel */
#define PXL_MATCH_CY 3
#define PXL_MATCH_SCORE 4
#define PXL_MATCH_ANGLE 5 /* in degrees counter-clockwise; 0 from the exact search */
#define PXL_MATCH_SCALE 6 /* 1 from the exact search */
#define PXL_MATCH_VISIBLE 7  /* the share of the pattern that lies in the frame */
#define PXL_MATCH_CONTRAST 8 /* the part's, as a share of the pattern's */
#define PXL_MATCH_WIDTH 9    /* the pattern's, times the scale */
#define PXL_MATCH_HEIGHT 10
#define PXL_MATCH_AT_LIMIT 11 /* 1 if the best fit lies outside what was searched, so that the pose is no measurement */
#define PXL_MATCH_COLUMNS 12

/* Gives a row for each match, best first, up to the length / columns that fit. `more` is 1 if that cut the list.
 *   "threshold"    number: the worst score that counts; 0.8 by default, except that "sqdiff" then gives only the best
 *   "max_overlap"  number: how much of a better match's area a match may cover, from 0 to 1; 0.25 by default
 *   "min_visible"  number: how much of the pattern must lie in the frame, from 0.1 to 1; 0.9 by default, but always 1
 *                  for the exact search
 *   "min_contrast"  number: the least contrast that counts, as a share of the pattern's; 0 by default
 */
int pxl_find(pxl_handle pattern, pxl_handle frame, pxl_handle options, double *table, long long length, int columns,
             int *count, int *more);

/* Fills dst with the score of each position of the pattern's top-left pixel in src, by the exact search.
 * For a src of W x H and a pattern of w x h, dst is a PXL_GRAY32F frame of (W - w + 1) x (H - h + 1). */
int pxl_scores(pxl_handle pattern, pxl_handle dst, pxl_handle src);

/* Is pxl_scores that pxl_cancel can stop, by an empty set of options. dst may then be partly written. */
int pxl_scores_with(pxl_handle pattern, pxl_handle dst, pxl_handle src, pxl_handle options);

/* ---- Sources: textures, screens, cameras and videos ----
 *
 * Open one on a device, and call pxl_source_next for each frame. Times are in seconds.
 */

/* Opens level 0 of a 2D, rectangle or multisampled texture, by its GLuint name. The current context is desktop OpenGL
 * 4.5, or has the extensions that the manual lists, and must be current on the thread that calls pxl_source_next or
 * closes the source. Its state is left as it was. The texture may change size or format, but must outlive the source. */
int pxl_opengl_open(pxl_handle device, long long texture, pxl_handle *source);

/* Opens the first level and slice of an ID3D11Texture2D, and holds a reference to it. pxl_source_next and closing use
 * its device's immediate context, which no other thread may use meanwhile unless it is multithread-protected.
 * If the texture has a keyed mutex, hold that during pxl_source_next. */
int pxl_d3d11_open(pxl_handle device, void *texture, pxl_handle *source);

/* Counts the monitors. If there are none, it stores 0 and fails with the reason. */
int pxl_monitor_count(int *count);

/* Gives a monitor's place on the desktop, in real pixels, and its name. The primary one is 0. */
int pxl_monitor_info(int index, int *x, int *y, int *width, int *height, char *text, long long length);

/* Captures a monitor as PXL_BGRX8 at a steady rate, repeating the picture while it is still or cannot be seen.
 *   "monitor"                    number: its index; 0 by default
 *   "window"                     text: in its place, one window, by its title, a part of that, or its ID. The source
 *                                ends when the window is closed
 *   "x", "y", "width", "height"  numbers: the part to capture, from the top-left corner; all by default
 *   "fps"                        number: frames a second; 30 by default
 *   "hide_cursor"                switch: leave the mouse cursor out
 * On Wayland the first call waits, for up to two minutes, until the user consents in the desktop's dialog. */
int pxl_screen_open(pxl_handle device, pxl_handle options, pxl_handle *source);

/* Looks for cameras, which takes a second and broadcasts on every network. See docs/cameras.md.
 * The result, which the caller closes, has the table "cameras", with the text columns "name", "vendor", "model", "serial",
 * "transport" and "address". Its "notes" say which kinds could not be looked for, and what to install. */
int pxl_camera_list(pxl_handle *result);

/* Opens "camera:" and a number, a serial number, an IP address or a device's path, or an rtsp:// address. It starts to
 * stream when it is first read, triggered or given to a pipeline. One that is unplugged is picked up again.
 *   "features"  text: settings as for pxl_camera_set
 *   "queue"     number: the most frames that wait to be read, from 1 (only the newest) to 1000; 8 by default
 *   "password"  text: for an rtsp:// address that has a user but no password
 */
int pxl_camera_open(pxl_handle device, const char *name, pxl_handle options, pxl_handle *source);

/* Gives a result with the table "features". Its text columns are "name", "category", "help", "type", "value", "unit" and
 * "choices" (with commas between them), and its numbers "writable", "min", "max" and "step". */
int pxl_camera_features(pxl_handle camera, pxl_handle *result);

/* Reads a feature's value. */
int pxl_camera_get(pxl_handle camera, const char *feature, char *text, long long length);

/* Sets features in order, and keeps them for when the camera comes back. Each line is like "ExposureTime=2000", or is the
 * name of a command. For a feature that is locked while the camera streams, the stream is stopped and started again. */
int pxl_camera_set(pxl_handle camera, const char *features);

/* Fires a software trigger, for which TriggerMode must be On and TriggerSource must be Software. */
int pxl_camera_trigger(pxl_handle camera);

/* Is pxl_source_next that stores 0 if no whole frame comes within `wait` seconds. */
int pxl_camera_next(pxl_handle camera, double wait, double *time, pxl_handle *frame);

/* Opens a video file, whose frames each come once, as gray, RGB or RGBA. It needs ffmpeg and ffprobe on the PATH. */
int pxl_video_open(pxl_handle device, const char *path, pxl_handle *source);

/* Gives the next frame, and its time since the first. A screen waits for its next tick, a camera for as long as it takes,
 * and a texture gives what has been drawn so far. After a video's last frame it succeeds and stores 0.
 * The frame is a copy that the caller may change. It belongs to the source: the next call closes it and reuses its
 * memory, so it needs no pxl_close, and pxl_frame_copy keeps it for longer. */
int pxl_source_next(pxl_handle source, double *time, pxl_handle *frame);

/* ---- Steps and pipelines ----
 *
 * A step makes a picture, a table or both, and a job file lists steps and checks. See docs/steps.md and docs/jobs.md.
 * A pipeline takes frames through those steps, several at a time, and gives one result for each, in order.
 */

/* Runs one step on src. `step` is one line, as in "blur sigma=2", or as in a job file: "{op: blur, sigma: 2}".
 * Any picture goes to dst, which has its size and format. If dst is 0, the result holds it as a new frame.
 * The files that the step names are read by each call, so use a pipeline for many frames. */
int pxl_apply(const char *step, pxl_handle dst, pxl_handle src, pxl_handle *result);

/* Is pxl_apply that pxl_cancel can stop, by an empty set of options. dst may then be partly written. */
int pxl_apply_with(const char *step, pxl_handle dst, pxl_handle src, pxl_handle options, pxl_handle *result);

/* Makes a pipeline from a job file, and reads the files that it names.
 *   "depth"     number: how many frames can be pending, from 1 to 1024; 4 by default
 *   "pictures"  switch: each result holds its frame's last picture
 */
int pxl_pipeline_open(pxl_handle device, const char *path, pxl_handle options, pxl_handle *pipeline);

/* Is pxl_pipeline_open for a job's text, in YAML or JSON. Names of files in it count from the current folder. */
int pxl_pipeline_create(pxl_handle device, const char *job, pxl_handle options, pxl_handle *pipeline);

/* Makes a pipeline with the same job and options, and no frames yet. It reads no file again, and is closed with the
 * original. It serves a second camera, or starts anew after an end or a failure. */
int pxl_pipeline_copy(pxl_handle pipeline, pxl_handle *copy);

/* Copies an image of any size and format to the device, and starts its steps. The image may be reused at once.
 * `time` goes into the result. While "depth" frames are pending, the call waits up to `wait` seconds for another thread
 * to fetch a result, and then refuses the frame with PXL_FULL. */
int pxl_pipeline_submit(pxl_handle pipeline, const void *pixels, long long length, int width, int height,
                        long long stride, int format, double white, double time, double wait);

/* Is pxl_pipeline_submit for a frame as a camera sends it; see pxl_frame_upload_raw. */
int pxl_pipeline_submit_raw(pxl_handle pipeline, const void *pixels, long long length, int width, int height,
                            long long stride, const char *format, int shift, double white, double time, double wait);

/* Is pxl_pipeline_submit for a frame on the pipeline's device, which may also be reused at once.
 * Places in the result count from its own top-left pixel, even if it is a region. */
int pxl_pipeline_submit_frame(pxl_handle pipeline, pxl_handle frame, double time, double wait);

/* Finishes a pipeline with all the frames of a screen, a camera or a video, and returns at once. The pipeline reads one
 * whenever it has room. Closing the source before its end is a failure of the pipeline.
 * A camera first gets the job's features and queue. Its frames go from its own buffers to the device, still packed, and
 * one at a time if its queue is 1. */
int pxl_pipeline_submit_source(pxl_handle pipeline, pxl_handle source);

/* Says that no more frames will come, and returns at once. The pending results can still be fetched. */
int pxl_pipeline_finish(pxl_handle pipeline);

/* Takes the next result, which the caller closes. It stores 0 if none comes within `wait` seconds, or at once if a
 * finished pipeline has no more, and only then sets `ended` to 1.
 * A frame that fails ends the pipeline: after the results before it, each fetch or submit gives that failure. */
int pxl_pipeline_fetch(pxl_handle pipeline, double wait, int *ended, pxl_handle *result);

/* Takes the picture out of a result, as a frame that the caller closes. It stores 0 if the result holds none. */
int pxl_result_picture(pxl_handle result, pxl_handle *frame);

/* Counts the rows of the table that the step with this name made. A step's name is its op, unless it was given one. */
int pxl_result_rows(pxl_handle result, const char *step, int *rows);

/* Give one cell, by its row, from 0, and its column's name. True is the number 1, and false is 0. */
int pxl_result_number(pxl_handle result, const char *step, int row, const char *column, double *value);
int pxl_result_text(pxl_handle result, const char *step, int row, const char *column, char *text, long long length);

/* Gives a whole column of numbers, and the count of its `rows`, which is stored even if they do not fit. */
int pxl_result_column(pxl_handle result, const char *step, const char *column, double *values, long long length,
                      int *rows);

/* Is pxl_result_column for several `columns`, as in "cx cy score", row after row. A cell of text is NaN. */
int pxl_result_table(pxl_handle result, const char *step, const char *columns, double *values, long long length,
                     int *rows);

/* Gives a whole column of text, with a line for each row. */
int pxl_result_column_text(pxl_handle result, const char *step, const char *column, char *text, long long length);

/* ---- H.264, for streaming or as an MP4 file ----
 *
 * The video is 4:2:0 in limited-range BT.709, with no frames reordered. An odd side is padded by one pixel.
 */

/* Starts a stream, whose packets the caller fetches.
 *   "encoder"       text: "nvenc" (a GPU's video chip), "cuda" (its cores), "x264" (which needs ffmpeg on the PATH),
 *                   or "auto", the default, for the first that works
 *   "profile"       text: "high", or "baseline", which plays everywhere and is the default for a stream that names "cuda"
 *   "preset"        text: "small", or "fast", which spends less time and more bits
 *   "fps"           number: the usual rate, over which the bit rate is spread; 30 by default
 *   "quality"       number: from 1, the best, to 51; 20 by default
 *   "bit_rate"      number: bits a second, in the place of "quality"
 *   "key_interval"  number: the most frames from one keyframe to the next; by default, those of two seconds
 *   "live"          switch: drop and count the frames that there is no time for, so that pxl_encode never waits
 *   "max_delay"     number: the seconds that a live frame may wait before a newer one takes its place; 0.4 by default.
 *                   If it is given, frames also wait, and are dropped, while two packets are unfetched
 */
int pxl_encoder_create(pxl_handle device, int width, int height, pxl_handle options, pxl_handle *encoder);

/* Is pxl_encoder_create for packets that go to a file, which plays up to its last second even if the program is killed.
 * A file that exists is replaced once a frame has been encoded; pxl_encode refuses if it is open as a source. */
int pxl_encoder_create_mp4(pxl_handle device, const char *path, int width, int height, pxl_handle options,
                           pxl_handle *encoder);

/* Adds a frame of any format, shown from `time`, which is not before 0 or the previous frame's. One of another size is
 * cropped or padded with black. The frame may be reused at once. It is encoded in the background, so a failure
 * comes from a later call or from pxl_encoder_finish.
 * It never waits for a fetch: while 32 MiB of packets are unfetched, it refuses the frame with PXL_TOO_LARGE. */
int pxl_encode(pxl_handle encoder, pxl_handle frame, double time);

/* Takes the oldest packet: one frame in Annex B form, of `size` bytes, with the time that it was given. `key` is 1 if
 * decoding can start there. `size` is 0 if none comes within `wait` seconds, or at once if a finished stream has no more.
 * If the packet does not fit, it stays, and the call fails with PXL_SHORT_BUFFER but stores `size`. */
int pxl_encoder_fetch(pxl_handle encoder, double wait, void *data, long long length, long long *size, double *time,
                      int *key);

/* Makes a keyframe of the next frame that a stream encodes, for a viewer that has just joined or has lost packets. */
int pxl_encoder_request_key(pxl_handle encoder);

/* Changes a stream's bits a second, in the place of any quality, from the next frame. With x264 that costs a keyframe. */
int pxl_encoder_set_bit_rate(pxl_handle encoder, int bit_rate);

/* Encodes the remaining frames, completes any file, and returns the first failure. The last packets can then be fetched,
 * and no more frames can be added. Closing an encoder, or its device, also finishes it. */
int pxl_encoder_finish(pxl_handle encoder);

#ifdef __cplusplus
}
#endif

#endif
