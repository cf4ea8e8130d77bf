// Uses the library as LabVIEW does, to stand in for it in tests. The argument is the library's path.
//
// Each node runs on a new thread, images are laid out as IMAQ's are, and the library is unloaded between runs of the VI.
#include "../c/test/load.h"

enum { WIDTH = 202, HEIGHT = 61, BORDER = 3, FILL = 0xABCD, DARK = 100, FRAMES = 8 };

// An image has a border all round, and its rows are padded so that the first pixel of each is aligned to 64 bytes.
typedef struct {
	unsigned short *memory, *pixels;
	long long line_width; // in pixels
	size_t count;
} image;

static image new_image(void) {
	image m = {.line_width = (WIDTH + 2 * BORDER + 31) / 32 * 32};
	m.count = 32 + m.line_width * (HEIGHT + 2 * BORDER);
	m.memory = (unsigned short *)pages(2 * m.count);
	m.pixels = m.memory + 32 + BORDER * m.line_width;
	for (size_t i = 0; i < m.count; i++) m.memory[i] = FILL;
	return m;
}

// An IMAQ image's arguments, as docs/labview.md wires them.
#define STRIDE(m) (2 * m.line_width)
#define LENGTH(m) (STRIDE(m) * (HEIGHT - 1) + 2 * WIDTH)
#define PIXELS(m) m.pixels, LENGTH(m), WIDTH, HEIGHT, STRIDE(m), PXL_GRAY16

#define JOB                                                                   \
	"steps: [{op: correct, calibration: line.tif}, {name: light, op: stats}]\n" \
	"checks: [{value: light.min, max: 1000}]"

// The wires of the diagram.
static image raw, corrected;
static pxl_handle device, calibration, frame, flatfield, pins[2], job, options, pipeline, result, picture;
static int status, role, ended, rows;
static long long count;
static double passed, number, minima[4];
static char text[1024];

#define NODE(name, function, ...) \
	static void *name(void *unused) { return status = PXL(function)(__VA_ARGS__), unused; }

NODE(close_all, close_all)
NODE(count_live, live_count, &count)
NODE(open_device, device_open, "", 0, &device)
NODE(create_frame, frame_create, device, WIDTH, HEIGHT, PXL_GRAY16, &frame)
NODE(upload, frame_upload, frame, PIXELS(raw), 0)
NODE(create_calibration, calibration_create, 0, &calibration)
NODE(add, calibration_add, calibration, role, frame)
NODE(create_flatfield, flatfield_create, device, calibration, &flatfield)
NODE(close_calibration, close, calibration)
NODE(pin_raw, pin, device, raw.pixels, LENGTH(raw), &pins[0])
NODE(pin_corrected, pin, device, corrected.pixels, LENGTH(corrected), &pins[1])
NODE(correct, correct_host, flatfield, PIXELS(corrected), PIXELS(raw), 0)
NODE(submit, correct_submit, flatfield, PIXELS(corrected), PIXELS(raw), 0, &job)
NODE(wait_job, wait, job)
NODE(correct_with_line_width, correct_host, flatfield, PIXELS(corrected), raw.pixels, LENGTH(raw), WIDTH, HEIGHT, raw.line_width, PXL_GRAY16, 0)
NODE(save, flatfield_save, flatfield, "line.tif")
NODE(close_flatfield, close, flatfield)
NODE(load, flatfield_load, device, "line.tif", 0, &flatfield)
NODE(create_options, options_create, &options)
NODE(ask_for_pictures, options_set_number, options, "pictures", 1)
NODE(open_pipeline, pipeline_open, device, "line.yaml", options, &pipeline)
NODE(close_options, close, options)
NODE(submit_image, pipeline_submit, pipeline, PIXELS(raw), 0, 0, 0)
NODE(finish, pipeline_finish, pipeline)
NODE(fetch, pipeline_fetch, pipeline, 0.1, &ended, &result)
NODE(read_index, get_number, result, "index", &number)
NODE(read_verdict, get_number, result, "passed", &passed)
NODE(read_failed, get_text, result, "failed", text, sizeof text)
NODE(read_column, result_column, result, "light", "min", minima, 4, &rows)
NODE(take_picture, result_picture, result, &picture)
NODE(download_picture, frame_download, picture, PIXELS(corrected))
NODE(close_picture, close, picture)
NODE(close_result, close, result)
NODE(close_device, close, device)
NODE(explain, error_text, status, text, sizeof text)

static int node(void *(*run)(void *)) { return join(start(run, NULL)), status; }

// The lens passes 1, 2 or 3 parts of the light, and as many pixels have 1 as 3. So a pixel of 2 parts has a gain of 1.
static int parts(int x, int y) { return y % 2 ? 2 : 1 + x % 2 * 2; }

static int scene(int x, int y, int shot) { return 7 * x + 11 * y + 100 * shot; }

// grab shows the camera a scene, an even field, or nothing.
static void grab(int role, int shot) {
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			int light = role == PXL_DARK ? 0 : role == PXL_FLAT ? 5000 : scene(x, y, shot);
			raw.pixels[y * raw.line_width + x] = DARK + light * parts(x, y);
		}
	}
}

static void inspect(int shot) {
	int wrong = 0;
	for (size_t i = 0; i < corrected.count; i++) {
		long long at = corrected.memory + i - corrected.pixels, x = at % corrected.line_width, y = at / corrected.line_width;
		wrong += corrected.memory[i] != (at >= 0 && x < WIDTH && y < HEIGHT ? 2 * scene(x, y, shot) : FILL);
	}
	CHECK(wrong == 0);
}

static void calibrate(void) {
	OK(node(open_device));
	OK(node(create_frame));
	OK(node(create_calibration));
	for (role = PXL_FLAT; role <= PXL_DARK; role++) {
		grab(role, 0);
		OK(node(upload));
		OK(node(add));
	}
	OK(node(create_flatfield));
	OK(node(close_calibration));
	OK(node(save));
	OK(node(close_flatfield));
}

static void loop(void) {
	OK(node(load));
	for (int shot = 0; shot < FRAMES; shot++) {
		if (shot == FRAMES / 2) OK(node(pin_raw)), OK(node(pin_corrected));
		grab(0, shot);
		if (shot % 2) OK(node(correct));
		else OK(node(submit)), OK(node(wait_job));
		inspect(shot);
	}
	FAILS(PXL_INVALID, "bytes, not pixels", node(correct_with_line_width));
	OK(node(explain));
	CHECK(strstr(text, "bytes, not pixels"));
}

static void read_result(int shot) {
	OK(node(read_index)), OK(node(read_verdict)), OK(node(read_failed)), OK(node(read_column));
	int darkest = 2 * scene(0, 0, shot);
	CHECK(number == shot && rows == 1 && minima[0] == darkest);
	CHECK(passed == (darkest <= 1000) && strcmp(text, passed ? "" : "light.min") == 0);
	OK(node(take_picture)), OK(node(download_picture)), OK(node(close_picture));
	inspect(shot);
	OK(node(close_result));
}

// One loop does the work of the manual's two. A frame that is refused is given again at the next turn.
static void judge(void) {
	FILE *file = fopen("line.yaml", "w");
	if (!CHECK(file && fputs(JOB, file) >= 0 && fclose(file) == 0)) return;
	OK(node(create_options)), OK(node(ask_for_pictures)), OK(node(open_pipeline)), OK(node(close_options));
	int submitted = 0, fetched = 0, refused = 0;
	for (ended = 0; !ended;) {
		if (submitted < FRAMES) {
			grab(0, submitted);
			if (node(submit_image) == PXL_OK) {
				if (++submitted == FRAMES) OK(node(finish));
				continue;
			}
			if (!CHECK(status % PXL_KINDS == PXL_FULL)) return;
			refused++;
		}
		if (!CHECK(node(fetch) == PXL_OK)) return;
		if (result) read_result(fetched++);
	}
	CHECK(fetched == FRAMES && refused >= FRAMES - 4);
}

int main(int argc, char **argv) {
	// Opening a VI and closing it at once unloads the library while it is still starting.
	if (!CHECK(argc == 2 && LOAD(argv[1]) && UNLOAD())) return verdict();
	raw = new_image(), corrected = new_image();
	for (int run = 0; run < 3 && CHECK(LOAD(argv[1])); run++) {
		// The first run is aborted, and leaves its device, frame, flat field, pins and pipeline behind.
		OK(node(count_live));
		CHECK(count == (run == 1 ? 6 : 0));
		OK(node(close_all));
		if (run > 0) FAILS(PXL_CLOSED, "already been closed", node(correct));
		RUN(calibrate);
		RUN(loop);
		RUN(judge);
		if (run > 0) OK(node(close_device));
		CHECK(UNLOAD());
	}
	return verdict();
}
