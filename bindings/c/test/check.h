// Checks that report and go on, and the little that the hosts need of the system.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pixlane.h"

// A host that loads the library by hand says here how to reach it.
#ifndef PXL
#define PXL(function) pxl_##function
#endif

static _Atomic int failures;

static inline int expect(int holds, const char *what, int line) {
	if (!holds) printf("FAIL line %d: %s\n", line, what), failures++;
	return holds;
}

static inline int expect_status(int status, int kind, const char *words, int line) {
	char text[1024] = "";
	if (status != PXL_OK) PXL(error_text)(status, text, sizeof text);
	if (status % PXL_KINDS != kind || (kind == PXL_OK && status != PXL_OK) || !strstr(text, words)) {
		failures++;
		printf("FAIL line %d: want kind %d and \"%s\", got status %d: %s\n", line, kind, words, status, text);
		return 0;
	}
	if (kind != PXL_OK) printf("  refused (%d): %s\n", kind, text);
	return 1;
}

#define CHECK(condition) expect(!!(condition), #condition, __LINE__)
#define OK(call) expect_status(call, PXL_OK, "", __LINE__)
#define FAILS(kind, words, call) expect_status(call, kind, words, __LINE__)
#define RUN(test) (printf("%s\n", #test), fflush(stdout), test())

static inline int verdict(void) {
	printf(failures ? "FAILED\n" : "passed\n");
	return failures != 0;
}

static inline long long live(void) {
	long long count = -1;
	OK(PXL(live_count)(&count));
	return count;
}

// IMAGE is the six arguments for a two-dimensional array.
#define IMAGE(array, format) \
	array, sizeof array, sizeof array[0] / sizeof array[0][0], sizeof array / sizeof array[0], sizeof array[0], format

static inline unsigned noise(void) {
	static unsigned long long state = 1;
	return (state = state * 6364136223846793005u + 1442695040888963407u) >> 33;
}

enum access { NO_ACCESS, READ_ONLY, READ_WRITE };
enum { PAGE = 65536 };

#ifdef _WIN32
#include <windows.h>

typedef HANDLE thread;

static inline thread start(void *(*work)(void *), void *argument) {
	return CreateThread(NULL, 0, (LPTHREAD_START_ROUTINE)(void (*)(void))work, argument, 0, NULL);
}

static inline void join(thread t) { WaitForSingleObject(t, INFINITE), CloseHandle(t); }

static inline char *pages(size_t size) { return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE); }

static inline void protect(void *memory, size_t size, enum access how) {
	DWORD before;
	CHECK(VirtualProtect(memory, size, (DWORD[]){PAGE_NOACCESS, PAGE_READONLY, PAGE_READWRITE}[how], &before));
}
#else
#include <pthread.h>
#include <sys/mman.h>

typedef pthread_t thread;

static inline thread start(void *(*work)(void *), void *argument) {
	thread t;
	CHECK(pthread_create(&t, NULL, work, argument) == 0);
	return t;
}

static inline void join(thread t) { pthread_join(t, NULL); }

static inline char *pages(size_t size) { return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

static inline void protect(void *memory, size_t size, enum access how) {
	CHECK(mprotect(memory, size, (int[]){PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE}[how]) == 0);
}
#endif
