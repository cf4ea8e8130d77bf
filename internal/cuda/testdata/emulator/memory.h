// What has been allocated or pinned. Each allocation ends at a page that cannot be touched.
#pragma once

#include <string.h>
#include <sys/mman.h>

#include <map>

#include "hardware.h"

namespace {

enum Kind { on_device, on_host, registered, managed };

u64 last_id;

struct Range {
  size_t size;
  Kind kind;
  void* context;
  u64 id = ++last_id;
};

std::map<char*, Range> ranges;

// holds reports whether a copy may take these bytes for the device's, or for the host's. Managed memory is both.
bool holds(const void* p, size_t size, bool device) {
  auto range = ranges.upper_bound((char*)p);
  if (range-- == ranges.begin()) return false;
  Kind kind = range->second.kind;
  return (kind == managed || (kind == on_device) == device) && (char*)p + size <= range->first + range->second.size;
}

constexpr size_t page = 64 << 10;
size_t pages(size_t size) { return (size + page - 1) / page * page; }
size_t aligned(size_t size) { return (size + 31) / 32 * 32; }
char* first_page(char* p, size_t size) { return p + aligned(size) - pages(size); }

char* map_pages(size_t size) {
  char* base = (char*)mmap(nullptr, pages(size) + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(base + page, pages(size), PROT_READ | PROT_WRITE);
  return (char*)memset(base + page + pages(size) - aligned(size), 0xA5, size);
}

void unmap_pages(char* p, size_t size) { munmap(first_page(p, size) - page, pages(size) + 2 * page); }

void forbid_managed_memory(bool forbid) {
  static bool forbidden;
  if (!forbid && !forbidden) return;
  forbidden = forbid;
  for (auto& [p, range] : ranges) {
    if (range.kind == managed) mprotect(first_page(p, range.size), pages(range.size), forbid ? PROT_NONE : PROT_READ | PROT_WRITE);
  }
}

}  // namespace
