// A strict stand-in for libcuda.so.1, which runs the kernels on the host. It refuses calls without a context and
// copies outside what was allocated or pinned, and it ends each allocation at a page that cannot be touched.
//
// EMULATED_CAPABILITY, such as 75, sets the compute capability. 53 is a Jetson Nano, which registers no memory;
// less is a GPU with too old a driver, and 0 is none.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "hardware.h"

namespace {

enum { success = 0, invalid_value = 1, out_of_memory = 2, no_device = 100, invalid_context = 201, not_found = 500, already_registered = 712, not_supported = 801 };
enum Kind { on_device, on_host, registered };

u64 last_id;
char primary;

struct Range {
  size_t size;
  Kind kind;
  void* context;
  u64 id = ++last_id;
};

std::mutex lock;
std::map<char*, Range> ranges;
thread_local std::vector<void*> current;
long calls_until_failure, failure;
bool lost;
size_t room = -1ull / 2;  // for more device memory

int capability() { return getenv("EMULATED_CAPABILITY") ? atoi(getenv("EMULATED_CAPABILITY")) : 90; }

bool holds(const void* p, size_t size, bool device) {
  auto range = ranges.upper_bound((char*)p);
  if (range-- == ranges.begin()) return false;
  return (range->second.kind == on_device) == device && (char*)p + size <= range->first + range->second.size;
}

constexpr size_t page = 64 << 10, memory = 1ull << 32;
size_t pages(size_t size) { return (size + page - 1) / page * page; }
size_t aligned(size_t size) { return (size + 31) / 32 * 32; }

int allocate(char** p, size_t size, Kind kind) {
  if (size == 0) return invalid_value;
  if (size > memory || (kind == on_device && size > room)) return out_of_memory;
  if (kind == on_device) room -= size;
  char* base = (char*)mmap(nullptr, pages(size) + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(base + page, pages(size), PROT_READ | PROT_WRITE);
  *p = base + page + pages(size) - aligned(size);
  memset(*p, 0xA5, size);
  ranges[*p] = {size, kind, current.back()};
  return success;
}

int release(char* p, Kind kind) {
  auto range = ranges.find(p);
  if (range == ranges.end() || range->second.kind != kind) return invalid_value;
  size_t size = range->second.size;
  if (kind == on_device) room += size;
  if (kind != registered) munmap(p + aligned(size) - pages(size) - page, pages(size) + 2 * page);
  ranges.erase(range);
  return success;
}

struct End {
  size_t x, y;
  unsigned type;
  char *host, *device, *array;
  size_t pitch;
};

int copy(End dst, End src, size_t width, size_t height) {
  char *to = dst.type == 1 ? dst.host : dst.device, *from = src.type == 1 ? src.host : src.device;
  if (dst.pitch < width || src.pitch < width || !holds(to, (height - 1) * dst.pitch + width, dst.type == 2) ||
      !holds(from, (height - 1) * src.pitch + width, src.type == 2))
    return invalid_value;
  for (size_t y = 0; y < height; y++) memcpy(to + y * dst.pitch, from + y * src.pitch, width);
  return success;
}

}  // namespace

#define CALL                      \
  std::lock_guard guard(lock); \
  if (lost || (calls_until_failure > 0 && --calls_until_failure == 0)) return lost = failure >= 700, failure;
#define IN_CONTEXT CALL if (current.empty()) return invalid_context;

extern "C" {

// For tests: fails the nth call from now with a code, and returns how many calls an earlier order still had to go.
// A code from 700 on also fails every call after it, until the next order.
long emulatorFail(long n, long code) {
  std::lock_guard guard(lock);
  return lost = false, failure = code, std::swap(n, calls_until_failure), n;
}

// For tests: leaves so many bytes of device memory free.
void emulatorRoom(size_t bytes) {
  std::lock_guard guard(lock);
  room = bytes;
}

// For tests: the number of allocations and registrations.
long emulatorLive() {
  std::lock_guard guard(lock);
  return ranges.size();
}

int cuGetErrorName(int code, const char** name) { return *name = code == 2 ? "CUDA_ERROR_OUT_OF_MEMORY" : "CUDA_ERROR_EMULATED", success; }
int cuInit(unsigned) { return capability() == 0 ? no_device : success; }
int cuDriverGetVersion(int* v) { CALL return *v = capability() < 53 ? 9010 : capability() == 53 ? 10020 : 13000, success; }
int cuDeviceTotalMem_v2(size_t* bytes, int) { CALL return *bytes = memory, success; }
int cuDeviceGetCount(int* n) { CALL return *n = 1, success; }
int cuDeviceGet(int* device, int ordinal) { CALL return *device = ordinal, success; }
int cuDeviceGetName(char* name, int length, int) { CALL return strncpy(name, "Emulated GPU", length), success; }

int cuDeviceGetAttribute(int* v, int attribute, int) {
  CALL std::map<int, int> attributes = {{16, 2}, {75, capability() / 10}, {76, capability() % 10}, {87, 2}, {99, capability() > 53}};
  return attributes.count(attribute) ? (*v = attributes[attribute], success) : invalid_value;
}

int cuCtxCreate_v2(void** context, unsigned, int) { CALL return current.push_back(*context = malloc(1)), success; }
int cuCtxPushCurrent_v2(void* context) { CALL return current.push_back(context), success; }
int cuCtxPopCurrent_v2(void**) { return current.empty() ? invalid_context : (current.pop_back(), success); }

int cuCtxDestroy_v2(void* context) {
  CALL for (auto [p, range] : std::map(ranges)) {
    if (range.context == context) release(p, range.kind);
  }
  return success;
}

int cuDevicePrimaryCtxRetain(void** context, int) { CALL return *context = &primary, success; }
int cuDevicePrimaryCtxRelease(int) { CALL return success; }
int cuDevicePrimaryCtxReset(int) { return cuCtxDestroy_v2(&primary); }

int cuPointerGetAttributes(unsigned count, const int* attributes, void** results, char* p) {
  CALL if (!holds(p, 1, true) && !holds(p, 1, false)) return success;
  auto [start, range] = *--ranges.upper_bound(p);
  for (unsigned i = 0; i < count; i++) {
    switch (attributes[i]) {
      case 1: *(void**)results[i] = range.context; break;
      case 2: *(unsigned*)results[i] = range.kind == on_device ? 2 : 1; break;
      case 7: *(u64*)results[i] = range.id; break;
      case 8: case 9: *(int*)results[i] = 0; break;
      case 11: *(char**)results[i] = start; break;
      case 12: *(size_t*)results[i] = range.size; break;
      default: return invalid_value;
    }
  }
  return success;
}

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  IN_CONTEXT *free = *total = memory;
  for (auto [p, range] : ranges) *free -= range.kind == on_device ? range.size : 0;
  return success;
}

int cuMemAlloc_v2(char** p, size_t size) { IN_CONTEXT return allocate(p, size, on_device); }
int cuMemFree_v2(char* p) { IN_CONTEXT return release(p, on_device); }
int cuMemHostAlloc(char** p, size_t size, unsigned) { IN_CONTEXT return allocate(p, size, on_host); }
int cuMemFreeHost(char* p) { IN_CONTEXT return release(p, on_host); }
int cuMemHostUnregister(char* p) { IN_CONTEXT return release(p, registered); }
int cuMemHostGetDevicePointer_v2(char** device, char* p, unsigned) { IN_CONTEXT return holds(p, 1, false) ? (*device = p, success) : invalid_value; }

int cuMemHostRegister_v2(char* p, size_t size, unsigned) {
  IN_CONTEXT if (capability() == 53) return not_supported;
  for (auto [start, range] : ranges) {
    if (start < p + size && p < start + range.size) return already_registered;
  }
  return ranges[p] = {size, registered, current.back()}, success;
}

int cuMemsetD8Async(char* p, unsigned char v, size_t size, void*) { IN_CONTEXT return holds(p, size, true) ? (memset(p, v, size), success) : invalid_value; }
int cuMemcpyHtoDAsync_v2(char* dst, char* src, size_t n, void*) { IN_CONTEXT return copy({.type = 2, .device = dst, .pitch = n}, {.type = 1, .host = src, .pitch = n}, n, 1); }
int cuMemcpyDtoHAsync_v2(char* dst, char* src, size_t n, void*) { IN_CONTEXT return copy({.type = 1, .host = dst, .pitch = n}, {.type = 2, .device = src, .pitch = n}, n, 1); }

struct Copy2D {
  End src, dst;
  size_t width, height;
};
int cuMemcpy2DAsync_v2(const Copy2D* c, void*) { IN_CONTEXT return copy(c->dst, c->src, c->width, c->height); }

int cuStreamCreate(void** stream, unsigned) { IN_CONTEXT return *stream = malloc(1), success; }
int cuStreamDestroy_v2(void* stream) { IN_CONTEXT return free(stream), success; }
int cuModuleUnload(std::string* module) { IN_CONTEXT return delete module, success; }
int cuCtxSynchronize() { IN_CONTEXT return success; }
int cuStreamQuery(void*) { return success; }
int cuStreamSynchronize(void*) { IN_CONTEXT return success; }

int cuModuleLoadData(std::string** module, const char* ptx) {
  IN_CONTEXT const char *target = strstr(ptx, ".target sm_"), *version = strstr(ptx, ".version ");
  if (!target || !version || atoi(target + 11) > capability()) return 209;
  if (capability() == 53 && strncmp(version + 9, "6.5", 3) > 0) return 222;
  return *module = new std::string(ptx), success;
}

int cuModuleGetFunction(void** kernel, std::string* module, const char* name) {
  IN_CONTEXT *kernel = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
  return *kernel && module->find(std::string(".entry ") + name + "(") != std::string::npos ? success : not_found;
}

int cuLaunchKernel(Entry* kernel, int x, int y, int z, int threads, int, int, int, void*, void** parameters, void**) {
  IN_CONTEXT if (threads != kernel->threads || x < 1 || y < 1 || z < 1 || y > 65535 || z > 65535) return invalid_value;
  return run_grid(*kernel, parameters[0], x, y, z), success;
}
}
