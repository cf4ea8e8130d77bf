// A host with CUDA code of its own, which makes the mistakes that people make with CUDA.
// With no argument it lists its scenarios. Each gets a process, since a fault on a GPU spoils all that follows.
#include "objects.h"
#include "runtime.h"

enum { WIDTH = 96, HEIGHT = 64, STRIDE = 128, SIZE = STRIDE * HEIGHT, AREA = WIDTH * HEIGHT };

#define AT(pointer) pointer, SIZE, WIDTH, HEIGHT, STRIDE, PXL_GRAY8
#define CUDA(call) cuda(call, #call, __LINE__)

static unsigned char picture[SIZE], copy[SIZE];
static pxl_handle made;
static double reals[8];
static int n;

static void cuda(int code, const char *call, int line) {
	if (!expect(code == 0, call, line)) printf("  CUDA error %d\n", code);
}

static void *allocate(enum memory kind, size_t size) {
	void *memory = NULL;
	CUDA(host_allocate(kind, &memory, size));
	return memory;
}

static pxl_handle open_shared(void) { return open_device(with_number("shared_context", 1)); }

static void still_works(pxl_handle device) {
	pxl_handle frame = blank(device, WIDTH, HEIGHT, PXL_GRAY8);
	OK(pxl_correct(offset_by(device, 2), frame, frame));
	CHECK(sum_of(frame) == 2 * AREA);
}

// score_map returns the scores of a part of the picture, which is at (20,10), and leaves them on the device.
static pxl_handle score_map(pxl_handle device) {
	for (int i = 0; i < SIZE; i++) picture[i] = noise();
	pxl_handle frame = upload(device, AT(picture)), map = blank(device, WIDTH - 7, HEIGHT - 7, PXL_GRAY32F), part, pattern;
	OK(pxl_frame_region(frame, 20, 10, 8, 8, &part));
	OK(pxl_pattern_create(part, part, 0, &pattern));
	OK(pxl_scores(pattern, map, frame));
	return map;
}

static int read_back(pxl_handle map) {
	float scores[HEIGHT - 7][WIDTH - 7];
	int status = pxl_frame_download(map, IMAGE(scores, PXL_GRAY32F));
	if (status == PXL_OK) CHECK(scores[10][20] == 1 && scores[0][0] < 0.9);
	return status;
}

static void reset_of_a_private_context(void) {
	allocate(DEVICE, SIZE);
	pxl_handle device = open_device(0), map = score_map(device);
	CUDA(host_reset());
	OK(read_back(map));
	allocate(DEVICE, SIZE);
	OK(read_back(map));
	still_works(device);
}

static void reset_of_the_shared_context(void) {
	allocate(DEVICE, SIZE);
	pxl_handle device = open_shared(), map = score_map(device), flatfield = offset_by(device, 1);
	OK(pxl_pin(device, copy, SIZE, &made));
	CUDA(host_reset());
	FAILS(PXL_DEVICE_LOST, "cudaDeviceReset", read_back(map));
	FAILS(PXL_DEVICE_LOST, "cudaDeviceReset", pxl_frame_create(device, 1, 1, PXL_GRAY8, &made));
	FAILS(PXL_DEVICE_LOST, "cudaDeviceReset", pxl_correct_host(flatfield, AT(copy), AT(copy), 0));
	OK(pxl_close(device));
	device = open_shared();
	OK(read_back(score_map(device)));
	OK(pxl_pin(device, copy, SIZE, &made));
	still_works(device);
}

// The new context hands out the old addresses, so closing the lost device could free what is now the host's.
static void reset_and_a_fresh_start(void) {
	allocate(DEVICE, SIZE);
	pxl_handle lost = open_shared(), map = score_map(lost), wrapped;
	OK(pxl_frame_wrap(lost, AT(allocate(DEVICE, SIZE)), 0, NULL, &wrapped));
	CUDA(host_reset());
	void *mine[16];
	for (int i = 0; i < 16; i++) mine[i] = allocate(DEVICE, i % 2 ? 1 : SIZE);
	FAILS(PXL_DEVICE_LOST, "cudaDeviceReset", read_back(map));
	FAILS(PXL_DEVICE_LOST, "cudaDeviceReset", pxl_sums(wrapped, reals, 1, &n));
	pxl_handle device = open_shared();
	map = score_map(device);
	OK(pxl_close(lost));
	OK(read_back(map));
	OK(pxl_close(device));
	for (int i = 0; i < 16; i++) CUDA(host_free(mine[i]));
}

static void host_address_as_device_memory(void) {
	pxl_handle device = open_shared();
	FAILS(PXL_INVALID, "host address", pxl_frame_wrap(device, AT(picture), 0, NULL, &made));
	FAILS(PXL_INVALID, "host address", pxl_frame_wrap(device, AT(allocate(PINNED, SIZE)), 0, NULL, &made));
	FAILS(PXL_INVALID, "host address", pxl_frame_wrap(device, AT((void *)16), 0, NULL, &made));
	still_works(device);
}

static void device_address_as_host_memory(void) {
	void *memory = allocate(DEVICE, SIZE), *lent, *unused;
	long long stride;
	pxl_handle device = open_device(0), frame = upload(device, AT(picture)), flatfield = offset_by(device, 1), cpu, loan;
	OK(pxl_device_open("cpu", 0, &cpu));
#define REFUSED(call) FAILS(PXL_BAD_POINTER, "in a GPU's memory", call)
	REFUSED(pxl_sums(frame, memory, 4, &n));
	REFUSED(pxl_sums(frame, reals, 4, memory));
	REFUSED(pxl_frame_upload(frame, AT(memory), 0));
	REFUSED(pxl_frame_download(frame, AT(memory)));
	REFUSED(pxl_correct_host(flatfield, AT(memory), AT(picture), 0));
	REFUSED(pxl_correct_submit(flatfield, AT(copy), AT(memory), 0, &made));
	REFUSED(pxl_pin(device, memory, SIZE, &made));
	REFUSED(pxl_frame_wrap(cpu, AT(memory), 0, NULL, &made));
	OK(pxl_frame_borrow(frame, &lent, &stride, &unused, &unused, &loan));
	REFUSED(pxl_frame_upload(frame, AT(lent), 0));
	FAILS(PXL_BAD_HANDLE, "never was", pxl_correct((size_t)lent, frame, frame));
	OK(pxl_close(loan));
	still_works(device);
}

static void wrong_foreign_memory(void) {
	pxl_handle device = open_shared(), private = open_device(0), frame, loan;
	char *memory = allocate(DEVICE, SIZE);
	FAILS(PXL_INVALID, "allocation of only", pxl_frame_wrap(device, memory, 1 << 30, WIDTH, 1 << 20, STRIDE, PXL_GRAY8, 0, NULL, &made));
	FAILS(PXL_INVALID, "allocation of only", pxl_frame_wrap(device, AT(memory + STRIDE), 0, NULL, &made));
	FAILS(PXL_INVALID, "multiples", pxl_frame_wrap(device, memory + 1, SIZE, 8, 8, STRIDE, PXL_GRAY16, 0, NULL, &made));
	FAILS(PXL_MISMATCH, "shared context", pxl_frame_wrap(private, AT(memory), 0, NULL, &made));

	void *lent, *unused;
	long long stride;
	OK(pxl_frame_borrow(blank(private, STRIDE, HEIGHT, PXL_GRAY8), &lent, &stride, &unused, &unused, &loan));
	FAILS(PXL_MISMATCH, "private context", pxl_frame_wrap(device, AT(lent), 0, NULL, &made));
	OK(pxl_close(loan));

	OK(pxl_frame_wrap(device, AT(memory), 0, NULL, &frame));
	CUDA(host_free(memory));
	FAILS(PXL_INVALID, "freed", pxl_sums(frame, reals, 1, &n));
	FAILS(PXL_INVALID, "freed", pxl_frame_wrap(device, AT(memory), 0, NULL, &made));
	printf("  the next allocation has %s address\n", allocate(DEVICE, SIZE) == memory ? "the same" : "another");
	FAILS(PXL_INVALID, "freed", pxl_frame_upload(frame, AT(picture), 0));
	OK(pxl_close(frame));
	still_works(device);
	still_works(private);
}

static void slow_producer(void) {
	pxl_handle device = open_shared(), flatfield = offset_by(device, 1), frame;
	still_works(device); // loading kernels waits for the whole GPU, which would hide a missing wait
	void *streams[2] = {NULL};
	CUDA(host_stream(&streams[1]));
	enum memory kinds[] = {DEVICE, DEVICE, MANAGED, POOLED};
	for (int i = 0; i < 4; i++) {
		void *memory = allocate(kinds[i], SIZE), *stream = streams[i == 1];
		printf("  memory of kind %d, %s stream\n", kinds[i], stream ? "its own" : "the default");
		OK(pxl_frame_wrap(device, AT(memory), 0, stream, &frame));
		for (int value = 3; value <= 4; value++) {
			CUDA(host_fill(memory, WIDTH, HEIGHT, STRIDE, value, stream));
			CHECK(sum_of(frame) == value * AREA);
		}
		OK(pxl_correct(flatfield, frame, frame));
		CUDA(host_read(copy, memory, SIZE));
		CHECK(copy[0] == 5 && copy[SIZE - STRIDE + WIDTH - 1] == 5);

		OK(pxl_frame_wrap(device, memory, SIZE, WIDTH, HEIGHT, -STRIDE, PXL_GRAY8, 0, stream, &frame));
		CUDA(host_fill(memory, WIDTH, 1, STRIDE, 9, stream));
		pxl_handle upright = blank(device, WIDTH, HEIGHT, PXL_GRAY8);
		OK(pxl_frame_copy(upright, frame));
		OK(pxl_frame_download(upright, AT(copy)));
		CHECK(copy[0] == 5 && copy[SIZE - STRIDE] == 9);
	}
}

static void *give_back(void *loan) { return OK(pxl_close(*(pxl_handle *)loan)), NULL; }

static void kernel_on_a_borrowed_frame(void) {
	for (int shared = 1; shared >= 0; shared--) {
		pxl_handle device = shared ? open_shared() : open_device(0), frame = blank(device, WIDTH - 1, HEIGHT, PXL_GRAY8), loan;
		CHECK(sum_of(frame) == 0);
		void *pixels, *context, *stream;
		long long stride;
		if (!OK(pxl_frame_borrow(frame, &pixels, &stride, &context, &stream, &loan))) return;
		if (!shared) CUDA(host_push(context));
		CUDA(host_fill(pixels, WIDTH - 1, HEIGHT, stride, 7, stream));
		if (!shared) CUDA(host_pop());
		join(start(give_back, &loan));
		CHECK(sum_of(frame) == 7 * (WIDTH - 1) * HEIGHT);
	}
}

static void reset_during_a_loan(void) {
	allocate(DEVICE, SIZE);
	pxl_handle device = open_shared(), loan;
	void *unused;
	long long stride;
	OK(pxl_frame_borrow(blank(device, WIDTH, HEIGHT, PXL_GRAY8), &unused, &stride, &unused, &unused, &loan));
	CUDA(host_reset());
	FAILS(PXL_DEVICE_LOST, "cudaDeviceReset", pxl_close(loan));
	OK(pxl_close(device));
	still_works(open_shared());
}

static void pinned_memory(void) {
	for (int shared = 0; shared < 2; shared++) {
		pxl_handle device = shared ? open_shared() : open_device(0), flatfield = offset_by(device, 1), pin, again;
		unsigned char *ordinary = (unsigned char *)pages(2 * SIZE), *pinned = allocate(PINNED, SIZE);
		OK(pxl_pin(device, ordinary, 2 * SIZE, &pin));
		FAILS(PXL_INVALID, "already pinned", pxl_pin(device, ordinary + SIZE, SIZE, &made));
		FAILS(PXL_BAD_HANDLE, "never was", pxl_close((size_t)ordinary)); // the wrong way to let go of it

		// Memory that the host has pinned itself stays the host's to free.
		OK(pxl_pin(device, pinned, SIZE, &again));
		memset(pinned, 5, SIZE);
		OK(pxl_correct_host(flatfield, AT(ordinary), AT(pinned), 0));
		OK(pxl_correct_host(flatfield, AT(ordinary + SIZE), AT(ordinary), 0));
		OK(pxl_close(again));
		CUDA(host_free_pinned(pinned));
		OK(pxl_close(pin));
		OK(pxl_correct_host(flatfield, AT(ordinary), AT(ordinary + SIZE), 0));
		CHECK(ordinary[0] == 8 && ordinary[SIZE - STRIDE + WIDTH - 1] == 8 && ordinary[WIDTH] == 0);
		still_works(device);
	}
}

#define SCENARIO(name) {#name, name}

static const struct {
	const char *name;
	void (*run)(void);
} scenarios[] = {
	SCENARIO(reset_of_a_private_context),
	SCENARIO(reset_of_the_shared_context),
	SCENARIO(reset_and_a_fresh_start),
	SCENARIO(reset_during_a_loan),
	SCENARIO(host_address_as_device_memory),
	SCENARIO(device_address_as_host_memory),
	SCENARIO(wrong_foreign_memory),
	SCENARIO(slow_producer),
	SCENARIO(kernel_on_a_borrowed_frame),
	SCENARIO(pinned_memory),
};

int main(int argc, char **argv) {
	setvbuf(stdout, NULL, _IONBF, 0);
	for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
		if (argc == 1) {
			puts(scenarios[i].name);
		} else if (strcmp(argv[1], scenarios[i].name) == 0) {
			scenarios[i].run();
			OK(pxl_close_all());
			return verdict();
		}
	}
	return argc != 1;
}
