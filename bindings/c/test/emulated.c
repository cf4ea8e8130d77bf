// A host program's CUDA code, on the emulated driver. That has no managed or pooled memory and runs everything at once,
// so only a GPU shows whether streams are waited for.
#include <string.h>

#include "runtime.h"

int cuDevicePrimaryCtxRetain(void **, int), cuDevicePrimaryCtxReset(int), cuCtxPushCurrent_v2(void *), cuCtxPopCurrent_v2(void **);
int cuMemAlloc_v2(void **, size_t), cuMemFree_v2(void *), cuMemHostAlloc(void **, size_t, unsigned), cuMemFreeHost(void *);
int cuStreamCreate(void **, unsigned);

// start leaves the primary context current, as the runtime does.
static void start(void) {
	static void *primary;
	if (!primary) cuDevicePrimaryCtxRetain(&primary, 0), cuCtxPushCurrent_v2(primary);
}

int host_allocate(enum memory kind, void **memory, size_t size) {
	return start(), kind == PINNED ? cuMemHostAlloc(memory, size, 0) : cuMemAlloc_v2(memory, size);
}

int host_free(void *device_memory) { return cuMemFree_v2(device_memory); }

int host_free_pinned(void *memory) { return cuMemFreeHost(memory); }

int host_read(void *dst, const void *device_memory, size_t size) { return memcpy(dst, device_memory, size), 0; }

int host_reset(void) { return cuDevicePrimaryCtxReset(0); }

int host_stream(void **stream) { return start(), cuStreamCreate(stream, 1); }

int host_fill(void *pixels, int width, int height, long long stride, int value, void *stream) {
	(void)stream;
	for (int y = 0; y < height; y++) memset((char *)pixels + y * stride, value, width);
	return 0;
}

int host_push(void *context) { return cuCtxPushCurrent_v2(context); }

int host_pop(void) { return cuCtxPopCurrent_v2(NULL); }
