// What the exported functions in entry.c are made of.

#include <stdio.h>

#include "_cgo_export.h"
#include "pixlane.h"
#include "process.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

// Pointers are passed on as numbers, because Go ends the process if it finds a wild one.
#define AT(pointer) ((GoUintptr)(pointer))

#define RETURN(call)                             \
	do {                                         \
		if (process_forked()) return PXL_FORKED; \
		visit v = process_enter();               \
		int outcome = (call);                    \
		process_leave(v);                        \
		return outcome;                          \
	} while (0)

// MAKE is RETURN for a function that makes an object.
#define MAKE(handle, call)                           \
	do {                                             \
		if (process_forked() && handle) *handle = 0; \
		RETURN(call);                                \
	} while (0)

// EXPLAIN is RETURN for the text of a failure, which a forked child needs too.
#define EXPLAIN(text, length, call)                                                                                \
	do {                                                                                                           \
		if (process_forked() && text && length > 0) {                                                              \
			snprintf(text, length, "pixlane cannot work in a process that was forked after it was loaded; "        \
			                       "start the child with exec or \"spawn\", or load the library only after the fork"); \
			return PXL_OK;                                                                                         \
		}                                                                                                          \
		RETURN(call);                                                                                              \
	} while (0)
