// The CUDA code of a host program: gpu.cu on a GPU, and emulated.c on the emulated driver.
// Each function that returns an int returns CUDA's error code.
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum memory { DEVICE, PINNED, MANAGED, POOLED };

int host_allocate(enum memory kind, void **memory, size_t size);
int host_free(void *device_memory);
int host_free_pinned(void *memory);
int host_read(void *dst, const void *device_memory, size_t size);
int host_reset(void);

// host_stream makes a stream that no other waits for.
int host_stream(void **stream);

// host_fill queues a kernel that dawdles for a while, and then sets each byte of some rows.
int host_fill(void *pixels, int width, int height, long long stride, int value, void *stream);

// host_push and host_pop put another context in the place of the runtime's.
int host_push(void *context);
int host_pop(void);

#ifdef __cplusplus
}
#endif
