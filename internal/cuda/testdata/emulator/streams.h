// Streams, whose work runs as late as CUDA's rules allow, so that a missing wait gives wrong results.
//
// Only a wait for the stream itself, or for its context, is sure to finish its work. A real driver may also wait when
// it allocates, frees or loads a module, but does not promise to, so here it does not.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <list>
#include <vector>

#include "memory.h"

namespace {

struct Work {
  // words holds every address that it was given. For a kernel they are all the words of its parameter.
  std::vector<char*> words;
  std::function<void(const void* words)> run;
};

struct Stream {
  void* context;
  bool is_default = false;
  std::deque<Work> pending;
  // A stream is active until the driver has told the host that it is done, even if all its work has run.
  bool active = false;
  bool queried = false;  // since the last work was queued
};

std::list<Stream> streams;
// Whether the host may touch managed memory while a stream is active.
bool concurrent_managed_access();

void guard_managed_memory() { forbid_managed_memory(!concurrent_managed_access() && std::ranges::any_of(streams, &Stream::active)); }

void enqueue(Stream& s, Work work) {
  s.pending.push_back(std::move(work));
  s.active = true, s.queried = false;
  guard_managed_memory();
}

void run_first(Stream& s) {
  forbid_managed_memory(false);
  s.pending.front().run(s.pending.front().words.data());
  s.pending.pop_front();
  guard_managed_memory();
}

void abandon(Stream& s) {
  s.pending.clear(), s.active = false;
  guard_managed_memory();
}

void finish(Stream& s) {
  while (!s.pending.empty()) run_first(s);
  abandon(s);
}

template <class Test> bool will_use(const Stream& s, Test test) {
  return std::ranges::any_of(s.pending, [&](const Work& work) { return std::ranges::any_of(work.words, test); });
}

// A host that polls for a result first fills its place in pinned memory with ones.
bool is_polled(char* p) {
  const u64 ones = ~0ull;
  return holds(p, sizeof ones, false) && std::prev(ranges.upper_bound(p))->second.kind == on_host && memcmp(p, &ones, sizeof ones) == 0;
}

// run_for_poll runs just enough for the host to see what it polls for, and reports whether there was any such thing.
bool run_for_poll(Stream& s) {
  bool polled = false;
  while (will_use(s, is_polled)) run_first(s), polled = true;
  return polled;
}

void must_be_unused(const void* start, size_t size) {
  for (const Stream& s : streams) {
    if (will_use(s, [&](char* p) { return (size_t)(p - (char*)start) < size; }))
      fputs("emulator: memory was freed or unpinned before the work that uses it was waited for\n", stderr), abort();
  }
}

}  // namespace
