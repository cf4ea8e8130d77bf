// Applies steps, runs pipelines and saves calibrations, in the current folder.
#include "objects.h"

enum { WIDTH = 48, HEIGHT = 32, FRAMES = 40 };

static pxl_handle device, made;
static unsigned short pixels[HEIGHT][WIDTH];
static char text[1024];
static int rows, ended;

#define PIXELS IMAGE(pixels, PXL_GRAY16)
#define MEASURE "steps: [{op: crop, region: [8, 4, 16, 8]}, {name: part, op: stats}]\nchecks: [{value: part.min, max: 1000}]"

static int level(int shot, int x, int y) { return 100 * shot + x + 50 * y; }

static void draw(int shot) {
	for (int i = 0; i < WIDTH * HEIGHT; i++) pixels[i / WIDTH][i % WIDTH] = level(shot, i % WIDTH, i / WIDTH);
}

static int says(pxl_handle object, const char *name, const char *want) {
	return OK(pxl_get_text(object, name, text, sizeof text)) && strcmp(text, want) == 0;
}

static pxl_handle picture_of(pxl_handle result) {
	pxl_handle frame;
	OK(pxl_result_picture(result, &frame));
	return frame;
}

static int is_cropped(pxl_handle frame, int shot) {
	unsigned short part[8][16];
	int wrong = !OK(pxl_frame_download(frame, IMAGE(part, PXL_GRAY16)));
	for (int i = 0; i < 8 * 16; i++) wrong += part[i / 16][i % 16] != level(shot, 8 + i % 16, 4 + i / 16);
	return !wrong;
}

// judge checks and closes a result of MEASURE.
static void judge(pxl_handle result, int shot) {
	int darkest = level(shot, 8, 4), passed = darkest <= 1000;
	CHECK(cell(result, "part", 0, "min") == darkest && cell(result, "part", 0, "max") == level(shot, 23, 11));
	CHECK(number(result, "index") == shot && number(result, "passed") == passed && says(result, "failed", passed ? "" : "part.min"));
	OK(pxl_close(result));
}

static void one_step(void) {
	draw(3);
	pxl_handle frame = upload(device, PIXELS), part = blank(device, 16, 8, PXL_GRAY16), result;
	OK(pxl_apply("crop region=8,4,16,8", 0, frame, &result));
	pxl_handle picture = picture_of(result);
	CHECK(picture_of(result) == 0 && says(result, "tables", "") && number(result, "passed") == 1);
	FAILS(PXL_INVALID, "no table \"crop\"", pxl_result_rows(result, "crop", &rows));
	OK(pxl_close(result));
	CHECK(is_cropped(picture, 3));

	OK(pxl_apply("{op: crop, region: [8, 4, 16, 8]}", part, frame, &result));
	CHECK(picture_of(result) == 0 && is_cropped(part, 3));
	OK(pxl_apply("stats name=corner region=40,30,8,2", 0, frame, &result));
	CHECK(says(result, "tables", "stats corner") && cell(result, "corner", 0, "min") == level(3, 40, 30) && picture_of(result) == 0);

	FAILS(PXL_INVALID, "did you mean crop?", pxl_apply("corp", 0, frame, &made));
	FAILS(PXL_INVALID, "makes no picture", pxl_apply("stats", part, frame, &made));
	FAILS(PXL_MISMATCH, "destination", pxl_apply("crop region=0,0,2,2", part, frame, &made));
	FAILS(PXL_FILE, "absent.png", pxl_apply("find pattern=absent.png", 0, frame, &made));
}

static void tables(void) {
	unsigned char colors[1][2][3] = {{{1, 2, 3}, {10, 20, 30}}};
	pxl_handle result;
	double sums[3];
	OK(pxl_apply("stats", 0, upload(device, IMAGE(colors, PXL_BGR8)), &result));
	CHECK(OK(pxl_result_rows(result, "stats", &rows)) && rows == 3);
	CHECK(OK(pxl_result_column(result, "stats", "sum", sums, 3, &rows)) && sums[0] == 33 && sums[1] == 22 && sums[2] == 11);
	CHECK(OK(pxl_result_text(result, "stats", 2, "name", text, sizeof text)) && strcmp(text, "b") == 0);
	CHECK(OK(pxl_result_column_text(result, "stats", "name", text, sizeof text)) && strcmp(text, "r\ng\nb") == 0);

	double cells[9];
	CHECK(OK(pxl_result_table(result, "stats", "nonfinite name  sum", cells, 9, &rows)) && rows == 3);
	CHECK(cells[0] == 0 && cells[1] != cells[1] && cells[2] == 33 && cells[5] == 22 && cells[8] == 11);
	FAILS(PXL_SHORT_BUFFER, "needs 6", pxl_result_table(result, "stats", "min max", cells, 5, &rows));
	FAILS(PXL_INVALID, "did you mean mean?", pxl_result_table(result, "stats", "min meen", cells, 9, &rows));
	FAILS(PXL_INVALID, "is empty", pxl_result_table(result, "stats", " ", cells, 9, &rows));

	rows = 0;
	FAILS(PXL_SHORT_BUFFER, "needs 3", pxl_result_column(result, "stats", "sum", sums, 2, &rows));
	CHECK(rows == 3);
	FAILS(PXL_INVALID, "no row 3", pxl_result_number(result, "stats", 3, "sum", sums));
	FAILS(PXL_INVALID, "no row -1", pxl_result_text(result, "stats", -1, "name", text, sizeof text));
	FAILS(PXL_INVALID, "did you mean mean?", pxl_result_number(result, "stats", 0, "meen", sums));
	FAILS(PXL_INVALID, "did you mean stats?", pxl_result_rows(result, "stat", &rows));
	FAILS(PXL_INVALID, "is text", pxl_result_column(result, "stats", "name", sums, 3, &rows));
	FAILS(PXL_INVALID, "is not text", pxl_result_column_text(result, "stats", "sum", text, sizeof text));

	// A grey picture has no gains, but its table still has columns.
	OK(pxl_apply("balance", 0, upload(device, PIXELS), &result));
	CHECK(OK(pxl_result_column(result, "balance", "gain", NULL, 0, &rows)) && rows == 0);
}

// One buffer and one frame are reused at once, and the pictures are kept to the end.
static void in_order(void) {
	pxl_handle pipeline = pipeline_of(device, MEASURE, with_number("pictures", 1)), frame = upload(device, PIXELS), pictures[FRAMES];
	int depth = number(pipeline, "depth");
	CHECK(OK(pxl_pipeline_fetch(pipeline, 0.01, &ended, &made)) && !made && !ended && depth == 4);
	for (int shot = 0; shot < FRAMES + depth; shot++) {
		if (shot == FRAMES) OK(pxl_pipeline_finish(pipeline));
		if (shot >= depth) {
			FAILS(shot < FRAMES ? PXL_FULL : PXL_INVALID, "", pxl_pipeline_submit(pipeline, PIXELS, 0, 0, shot % 2 * 0.001));
			pxl_handle result = next_result(pipeline);
			CHECK(number(result, "time") == (shot - depth) / 4.0);
			pictures[shot - depth] = picture_of(result);
			judge(result, shot - depth);
			if (shot % 3 == 0) OK(pxl_close(pictures[shot - depth]));
		}
		if (shot >= FRAMES) continue;
		draw(shot);
		if (shot % 2) OK(pxl_pipeline_submit(pipeline, PIXELS, 4095, shot / 4.0, 0));
		else OK(pxl_frame_upload(frame, PIXELS, 4095)), OK(pxl_pipeline_submit_frame(pipeline, frame, shot / 4.0, 0));
	}
	CHECK(next_result(pipeline) == 0 && next_result(pipeline) == 0 && number(pipeline, "pending") == 0);
	OK(pxl_pipeline_finish(pipeline));
	OK(pxl_close(pipeline));
	for (int shot = 0; shot < FRAMES; shot++)
		if ((shot + depth) % 3) CHECK(is_cropped(pictures[shot], shot) && number(pictures[shot], "white_level") == 4095);
}

static void a_loan_keeps_a_picture(void) {
	pxl_handle cpu, loan;
	OK(pxl_device_open("cpu", 0, &cpu));
	pxl_handle pipeline = pipeline_of(cpu, MEASURE, with_number("pictures", 1));
	void *first = NULL, *unused;
	long long stride;
	for (int shot = 0; shot < 8; shot++) {
		draw(shot);
		OK(pxl_pipeline_submit(pipeline, PIXELS, 0, 0, 0));
		pxl_handle picture = picture_of(next_result(pipeline));
		if (shot == 0) OK(pxl_frame_borrow(picture, &first, &stride, &unused, &unused, &loan));
		OK(pxl_close(picture));
	}
	CHECK(first && *(unsigned short *)first == level(0, 8, 4));
	OK(pxl_close(loan));
}

static void *produce(void *pipeline) {
	for (int shot = 0; shot < FRAMES; shot++) draw(shot), OK(pxl_pipeline_submit(*(pxl_handle *)pipeline, PIXELS, 0, 0, 60));
	OK(pxl_pipeline_finish(*(pxl_handle *)pipeline));
	return NULL;
}

static void two_threads(void) {
	for (int depth = 1; depth <= 3; depth++) {
		pxl_handle pipeline = pipeline_of(device, MEASURE, with_number("depth", depth)), result;
		thread producer = start(produce, &pipeline);
		int shot = 0;
		while ((result = next_result(pipeline))) CHECK(picture_of(result) == 0), judge(result, shot++);
		join(producer);
		CHECK(shot == FRAMES);
	}
}

static void sizes_and_formats_change(void) {
	short below_zero[1][2] = {{-300, 100}};
	pxl_handle pipeline = pipeline_of(device, "steps: [{op: stats}]", with_number("pictures", 1));
	draw(0);
	for (int i = 0; i < 6; i++) {
		OK(i % 2 ? pxl_pipeline_submit(pipeline, PIXELS, 0, 0, 0) : pxl_pipeline_submit(pipeline, IMAGE(below_zero, PXL_GRAY + PXL_I16), 0, 0, 0));
		pxl_handle result = next_result(pipeline), picture = picture_of(result);
		CHECK(cell(result, "stats", 0, "min") == (i % 2 ? 0 : -300) && number(result, "passed") == 1);
		CHECK(number(picture, "format") == (i % 2 ? PXL_GRAY16 : PXL_GRAY32F));
		OK(pxl_close(picture));
	}
}

static void a_failure_comes_in_its_turn(void) {
	unsigned short small[2][2] = {{0}};
	pxl_handle pipeline = pipeline_of(device, MEASURE, 0), copy;
	FAILS(PXL_INVALID, "white", pxl_pipeline_submit(pipeline, PIXELS, -1, 0, 0));
	FAILS(PXL_INVALID, "counts seconds", pxl_pipeline_submit(pipeline, PIXELS, 0, NAN, 0));
	CHECK(number(pipeline, "pending") == 0);
	for (int shot = 0; shot < 2; shot++) draw(shot), OK(pxl_pipeline_submit(pipeline, PIXELS, 0, 0, 0));
	OK(pxl_pipeline_submit(pipeline, IMAGE(small, PXL_GRAY16), 0, 0, 0));
	for (int shot = 0; shot < 2; shot++) judge(next_result(pipeline), shot);
	for (int i = 0; i < 2; i++) FAILS(PXL_MISMATCH, "frame 2: step crop", pxl_pipeline_fetch(pipeline, 60, &ended, &made));
	FAILS(PXL_MISMATCH, "frame 2: step crop", pxl_pipeline_submit(pipeline, PIXELS, 0, 0, 0));

	OK(pxl_pipeline_copy(pipeline, &copy));
	draw(0);
	OK(pxl_pipeline_submit(copy, PIXELS, 0, 0, 0));
	judge(next_result(copy), 0);
	OK(pxl_close(pipeline));
	FAILS(PXL_CLOSED, "pipeline", pxl_close(copy));
}

static void *wait_for_result(void *pipeline) {
	pxl_handle result;
	int over;
	FAILS(PXL_CLOSED, "pipeline", pxl_pipeline_fetch(*(pxl_handle *)pipeline, 3600, &over, &result));
	return NULL;
}

static void *wait_for_room(void *pipeline) {
	FAILS(PXL_CLOSED, "pipeline", pxl_pipeline_submit(*(pxl_handle *)pipeline, PIXELS, 0, 0, 3600));
	return NULL;
}

static void closing_ends_waits(void) {
	pxl_handle options = with_number("depth", 1);
	long long before = live();
	pxl_handle second = open_device(0), full = pipeline_of(second, MEASURE, options), empty;
	OK(pxl_pipeline_copy(full, &empty));
	OK(pxl_pipeline_submit(full, PIXELS, 0, 0, 0));
	thread fetcher = start(wait_for_result, &empty), submitter = start(wait_for_room, &full);
	OK(pxl_pipeline_fetch(empty, 0.05, &ended, &made)); // so that the waits have probably begun
	OK(pxl_close(second));
	join(fetcher), join(submitter);
	CHECK(live() == before);
}

static void write_text(const char *path, const char *content) {
	FILE *file = fopen(path, "w");
	fputs(content, file);
	fclose(file);
}

static void bad_jobs(void) {
	write_text("bad.yaml", "steps:\n  - {op: stats, regoin: [0, 0, 1, 1]}\n");
	FAILS(PXL_INVALID, "bad.yaml:2: stats has no key", pxl_pipeline_open(device, "bad.yaml", 0, &made));
	FAILS(PXL_FILE, "absent.yaml", pxl_pipeline_open(device, "absent.yaml", 0, &made));
	FAILS(PXL_INVALID, "newer pixlane", pxl_pipeline_create(device, "{pixlane: 99, steps: []}", 0, &made));
	FAILS(PXL_FILE, "absent.png", pxl_pipeline_create(device, "steps: [{op: find, pattern: absent.png}]", 0, &made));
	double depths[] = {0, 1.5, 1025, NAN};
	for (int i = 0; i < 4; i++) FAILS(PXL_INVALID, "from 1 to 1024", pxl_pipeline_create(device, MEASURE, with_number("depth", depths[i]), &made));
}

static void a_saved_calibration(void) {
	pxl_handle calibration, flatfield, loaded, pipeline;
	draw(0);
	OK(pxl_calibration_create(with_number("offset", 5), &calibration));
	OK(pxl_calibration_add(calibration, PXL_DARK, upload(device, PIXELS)));
	OK(pxl_flatfield_create(device, calibration, &flatfield));
	OK(pxl_flatfield_save(flatfield, "dark.tif"));
	draw(2);
	for (int offset = 0; offset <= 9; offset += 9) {
		pxl_handle frame = upload(device, PIXELS);
		OK(pxl_flatfield_load(device, "dark.tif", with_number("offset", offset), &loaded));
		OK(pxl_correct(loaded, frame, frame));
		CHECK(sum_of(frame) == (200 + (offset ? offset : 5)) * WIDTH * HEIGHT && number(loaded, "transmission") == 0);
	}
	write_text("job.yaml", "steps: [{op: correct, calibration: dark.tif}, {op: stats}]");
	OK(pxl_pipeline_open(device, "job.yaml", 0, &pipeline));
	OK(pxl_pipeline_submit(pipeline, PIXELS, 0, 0, 0));
	CHECK(cell(next_result(pipeline), "stats", 0, "mean") == 205);

	FAILS(PXL_FILE, "absent.tif", pxl_flatfield_load(device, "absent.tif", 0, &made));
	FAILS(PXL_FILE, "empty", pxl_flatfield_load(device, "", 0, &made));
	FAILS(PXL_FILE, "nowhere", pxl_flatfield_save(flatfield, "nowhere/a.tif"));
	FAILS(PXL_INVALID, ".tif", pxl_flatfield_save(flatfield, "a.png"));
}

int main(void) {
	device = open_device(0);
	RUN(one_step);
	RUN(tables);
	RUN(in_order);
	RUN(a_loan_keeps_a_picture);
	RUN(two_threads);
	RUN(sizes_and_formats_change);
	RUN(a_failure_comes_in_its_turn);
	RUN(closing_ends_waits);
	RUN(bad_jobs);
	RUN(a_saved_calibration);
	OK(pxl_close_all());
	CHECK(live() == 0);
	return verdict();
}
