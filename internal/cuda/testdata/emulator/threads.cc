// Runs a grid one block at a time. A block's threads take turns, each running until it has to wait for the others.
// With EMULATED_BACKWARDS set, blocks, warps and lanes all go from last to first, which must change no result.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "hardware.h"

Position position;

namespace {

constexpr int most_threads = 1024, stack_bytes = 64 << 10;

enum State { ready, at_warp, at_block, done };

struct Fiber {
  jmp_buf resume;
  State state;
  int exchanges;
  char* stack;
} fibers[most_threads];

const bool backwards = getenv("EMULATED_BACKWARDS");
int in_turn(int i, int count) { return backwards ? count - 1 - i : i; }

jmp_buf scheduler;
const Entry* kernel;
const void* arguments;
// Two sets, since a lane may pass its next values before the others have read the last.
Words4 exchanged[most_threads / 32][2][32][2];

void pause(State state) {
  Fiber& f = fibers[position.thread];
  f.state = state;
  if (!_setjmp(f.resume)) _longjmp(scheduler, 1);
}

void fiber_main() {
  for (;;) {
    pause(done);
    kernel->run(arguments);
  }
}

// ucontext makes the fibres, but is too slow to switch between them.
void resume(int thread) {
  position.thread = thread;
  Fiber& f = fibers[thread];
  if (_setjmp(scheduler)) return;
  if (f.stack) _longjmp(f.resume, 1);
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = f.stack = (char*)malloc(stack_bytes), .ss_size = stack_bytes};
  makecontext(&context, fiber_main, 0);
  setcontext(&context);
}

// run_warp returns whether the warp stopped at a barrier.
bool run_warp(int first) {
  for (;;) {
    int counts[4] = {};
    for (int i = 0; i < 32; i++) {
      int t = first + in_turn(i, 32);
      if (fibers[t].state != done) resume(t);
      counts[fibers[t].state]++;
    }
    if (counts[at_warp] == 0) return counts[at_block] > 0;
    if (counts[at_warp] != 32) fputs("emulator: only part of a warp reached a warp-wide instruction\n", stderr), abort();
  }
}

}  // namespace

void sync_block() { pause(at_block); }

const Words4 (&exchange(Words4 a, Words4 b))[32][2] {
  auto& lanes = exchanged[position.thread / 32][fibers[position.thread].exchanges++ % 2];
  lanes[position.thread % 32][0] = a, lanes[position.thread % 32][1] = b;
  pause(at_warp);
  return lanes;
}

void run_grid(const Entry& entry, const void* args, int x, int y, int z) {
  kernel = &entry, arguments = args;
  for (int t = 0; t < entry.threads; t++) {
    if (!fibers[t].stack) resume(t);
  }
  for (int i = 0; i < x * y * z; i++) {
    int block = in_turn(i, x * y * z);
    position = {0, {block % x, block / x % y, block / x / y}, {x, y, z}};
    for (int t = 0; t < entry.threads; t++) fibers[t].state = ready, fibers[t].exchanges = 0;
    for (bool waiting = true; waiting;) {
      waiting = false;
      for (int warp = 0; warp < entry.threads / 32; warp++) waiting |= run_warp(32 * in_turn(warp, entry.threads / 32));
    }
  }
}
