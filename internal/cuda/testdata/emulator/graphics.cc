// The driver with OpenGL interop, for the textures of a real EGL context. It refuses what NVIDIA's documents rule out:
// other formats and targets, a second registration, calls without the OpenGL context, arrays that are not mapped, and
// pitches that are not cuMemAllocPitch's. A registration whose texture has changed its size goes on showing the old one.
#define cuMemcpy2DAsync_v2 copy_between_pointers
#include "driver.cc"
#undef cuMemcpy2DAsync_v2

#include <memory>
#include <set>

namespace {

constexpr int already_mapped = 208, not_mapped = 211, invalid_graphics_context = 219, unknown = 999;
enum Graphics { same_gpu, other_gpu, not_nvidia, refuses_one };

struct Format {
  unsigned channels, sample_size, array_format, gl_format, gl_type;
};

// R and RGBA, as 8, 16, 16F, 32F, 8UI and 16UI.
const std::map<int, Format> formats = {
    {0x8229, {1, 1, 0x01, 0x1903, 0x1401}}, {0x8058, {4, 1, 0x01, 0x1908, 0x1401}}, {0x822A, {1, 2, 0x02, 0x1903, 0x1403}},
    {0x805B, {4, 2, 0x02, 0x1908, 0x1403}}, {0x822D, {1, 2, 0x10, 0x1903, 0x140B}}, {0x881A, {4, 2, 0x10, 0x1908, 0x140B}},
    {0x822E, {1, 4, 0x20, 0x1903, 0x1406}}, {0x8814, {4, 4, 0x20, 0x1908, 0x1406}}, {0x8232, {1, 1, 0x01, 0x8D94, 0x1401}},
    {0x8D7C, {4, 1, 0x01, 0x8D99, 0x1401}}, {0x8234, {1, 2, 0x02, 0x8D94, 0x1403}}, {0x8D76, {4, 2, 0x02, 0x8D99, 0x1403}},
};

// A Resource is also its own array.
struct Resource {
  unsigned name;
  void *gl_context, *context;
  size_t width, height;
  int internal_format;
  bool mapped = false;
  // As they were at the last mapping. A pending copy keeps its own, since later drawing comes after it.
  std::shared_ptr<std::vector<char>> texels;

  const Format& format() const { return formats.at(internal_format); }
  size_t pitch() const { return width * format().channels * format().sample_size; }
};

std::set<Resource*> resources;
Graphics graphics;
long registrations;

template <class Result = void, class... Args> Result gl(const char* name, Args... args) {
  auto find = (void* (*)(const char*))dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
  return ((Result(*)(Args...))find(name))(args...);
}

void* gl_context() { return gl<void*>("eglGetCurrentContext"); }

Resource describe(unsigned name) {
  int width = 0, height = 0, format = 0;
  gl("glGetTextureLevelParameteriv", name, 0, 0x1000, &width);
  gl("glGetTextureLevelParameteriv", name, 0, 0x1001, &height);
  gl("glGetTextureLevelParameteriv", name, 0, 0x1003, &format);
  return {name, gl_context(), current.back(), (size_t)width, (size_t)height, format};
}

// check_target leaves an OpenGL error, for the test to find, if the texture has another.
void check_target(unsigned name, int target) {
  int bound;
  gl("glGetIntegerv", target == 0x0DE1 ? 0x8069 : 0x84F6, &bound);
  gl("glBindTexture", target, name);
  gl("glBindTexture", target, bound);
}

// fetch reads the texels, whatever way of packing them the host has set.
void fetch(Resource& r) {
  r.texels = std::make_shared<std::vector<char>>(r.pitch() * r.height);
  int buffer;
  gl("glGetIntegerv", 0x88ED, &buffer);
  gl("glBindBuffer", 0x88EB, 0);
  std::map<int, int> packing;
  for (int name = 0x0D00; name <= 0x0D05; name++) gl("glGetIntegerv", name, &packing[name]), gl("glPixelStorei", name, int(name == 0x0D05));
  gl("glGetTextureImage", r.name, 0, r.format().gl_format, r.format().gl_type, (int)r.texels->size(), r.texels->data());
  for (auto [name, value] : packing) gl("glPixelStorei", name, value);
  gl("glBindBuffer", 0x88EB, buffer);
}

// The twin of the kernel that the texture tests bring as a user's own.
struct InvertArgs {
  char* data;
  i64 stride, width;
};

}  // namespace

KERNEL(invert, InvertArgs, 256) {
  int x = block_x() * 256 + thread_index();
  if (x < args.width) ((u32*)(args.data + block_y() * args.stride))[x] ^= 0xFFFFFF;
}

#define WITH_RESOURCE(r)                                                                   \
  IN_CONTEXT if (!resources.count(r) || (r)->context != current.back()) return invalid_handle; \
  if ((r)->gl_context != gl_context()) __builtin_trap();

extern "C" {

// For tests: what draws the textures, how many have been registered so far, and how many still are.
void emulatorGraphics(Graphics g) { graphics = g; }
long emulatorRegistrations() { return registrations; }
long emulatorResources() { return resources.size(); }

int cuGLGetDevices_v2(unsigned* count, int* devices, unsigned room, int list) {
  CALL if (room < 1 || list < 1 || list > 3) return invalid_value;
  if (!gl_context()) return invalid_graphics_context;
  return graphics == not_nvidia ? no_device : (*count = 1, *devices = graphics == other_gpu, success);
}

int cuGraphicsGLRegisterImage(Resource** resource, unsigned name, int target, unsigned flags) {
  IN_CONTEXT if (!gl_context() || graphics == not_nvidia || graphics == other_gpu) return invalid_graphics_context;
  if (graphics == refuses_one) return graphics = same_gpu, unknown;
  Resource r = describe(name);
  if (target == 0x0DE1 || target == 0x84F5) check_target(name, target);
  if (flags > 2 || (target != 0x0DE1 && target != 0x84F5) || !formats.count(r.internal_format)) return invalid_value;
  for (Resource* other : resources) {
    if (other->name == name && other->gl_context == r.gl_context && other->context == r.context) return invalid_handle;
  }
  r.texels = std::make_shared<std::vector<char>>(r.pitch() * r.height);
  return registrations++, resources.insert(*resource = new Resource(r)), success;
}

// There is no Direct3D here, so the name of an OpenGL texture stands for the resource, and 1 for its device.
int cuD3D11GetDevices(unsigned* count, int* devices, unsigned room, u64 device, int list) {
  return device != 1 ? invalid_value : cuGLGetDevices_v2(count, devices, room, list);
}

int cuGraphicsD3D11RegisterResource(Resource** resource, u64 name, unsigned flags) {
  return flags & ~(4 | 8) ? invalid_value : cuGraphicsGLRegisterImage(resource, name, 0x0DE1, 0);
}

int cuGraphicsUnregisterResource(Resource* r) {
  WITH_RESOURCE(r) if (r->mapped) return already_mapped;
  return must_be_unused(r, 1), resources.erase(r), delete r, success;
}

int cuGraphicsMapResources(unsigned count, Resource** list, void*) {
  Resource* r = *list;
  WITH_RESOURCE(r) if (count != 1) return invalid_value;
  if (r->mapped) return already_mapped;
  Resource now = describe(r->name);
  if (now.width == r->width && now.height == r->height && now.internal_format == r->internal_format) fetch(*r);
  return r->mapped = true, success;
}

int cuGraphicsUnmapResources(unsigned, Resource** list, void*) { WITH_RESOURCE(*list) return (*list)->mapped ? ((*list)->mapped = false, success) : not_mapped; }

int cuGraphicsSubResourceGetMappedArray(Resource** array, Resource* r, unsigned index, unsigned level) {
  WITH_RESOURCE(r) return !r->mapped ? not_mapped : index || level ? invalid_value : (*array = r, success);
}

struct ArrayDescriptor {
  size_t width, height;
  unsigned format, channels;
};
int cuArrayGetDescriptor_v2(ArrayDescriptor* d, Resource* r) {
  WITH_RESOURCE(r) return r->mapped ? (*d = {r->width, r->height, r->format().array_format, r->format().channels}, success) : invalid_handle;
}

int cuMemcpy2DAsync_v2(const Copy2D* c, void* stream) {
  if (c->src.type != 3) return copy_between_pointers(c, stream);
  Resource* r = (Resource*)c->src.array;
  WITH_RESOURCE(r) if (!r->mapped) return invalid_handle;
  if (c->src.x + c->width > r->pitch() || c->src.y + c->height > r->height || c->dst.type != 2 || c->dst.pitch < c->width ||
      c->dst.pitch % 512 != 0 || !holds(c->dst.device, (c->height - 1) * c->dst.pitch + c->width, true))
    return invalid_value;
  auto run = [c = *c, texels = r->texels, pitch = r->pitch()](const void*) {
    copy_rows(c.dst.device, c.dst.pitch, &(*texels)[c.src.y * pitch + c.src.x], pitch, c.width, c.height);
  };
  return queue(stream, {{c->dst.device, (char*)r}, run});
}
}
