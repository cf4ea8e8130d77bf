// A host program's CUDA code, on the real runtime.
#include <cuda_runtime.h>
#include <dlfcn.h>

#include "runtime.h"

// About 50 ms, which is a thousand times what a call that failed to wait would take.
constexpr long long dawdle = 100000000;

__global__ void fill(unsigned char *pixels, int width, int height, long long stride, int value) {
	for (long long start = clock64(); clock64() - start < dawdle;) {
	}
	for (int i = threadIdx.x; i < width * height; i += blockDim.x) pixels[i / width * stride + i % width] = value;
}

int host_allocate(enum memory kind, void **memory, size_t size) {
	switch (kind) {
	case PINNED: return cudaMallocHost(memory, size);
	case MANAGED: return cudaMallocManaged(memory, size);
	case POOLED: return cudaMallocAsync(memory, size, 0);
	default: return cudaMalloc(memory, size);
	}
}

int host_free(void *device_memory) { return cudaFree(device_memory); }

int host_free_pinned(void *memory) { return cudaFreeHost(memory); }

int host_read(void *dst, const void *device_memory, size_t size) {
	return cudaMemcpy(dst, device_memory, size, cudaMemcpyDeviceToHost);
}

int host_reset(void) { return cudaDeviceReset(); }

int host_stream(void **stream) { return cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking); }

int host_fill(void *pixels, int width, int height, long long stride, int value, void *stream) {
	cudaGetLastError(); // forgets the mistakes that were made on purpose
	fill<<<1, 256, 0, (cudaStream_t)stream>>>((unsigned char *)pixels, width, height, stride, value);
	return cudaGetLastError();
}

// The driver is looked up at run time, so that linking needs no stub of it.
static int driver(const char *function, void *argument) {
	return ((int (*)(void *))dlsym(dlopen("libcuda.so.1", RTLD_NOW), function))(argument);
}

int host_push(void *context) { return driver("cuCtxPushCurrent_v2", context); }

int host_pop(void) {
	void *context;
	return driver("cuCtxPopCurrent_v2", &context);
}
