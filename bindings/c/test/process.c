// Does to the library what .NET and Python do on Linux: signals and forks. The argument is the library's path.
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "load.h"

static _Atomic int interruptions, calling, done;
static pxl_handle frame;
static sigjmp_buf recovery;

// Like .NET's, this handler needs more stack than an alternate one or a goroutine has.
static void interrupt(int signal) {
	volatile char state[256 << 10];
	for (size_t i = 0; i < sizeof state; i += 64) state[i] = signal;
	interruptions++;
}

static void catch_fault(int signal) { siglongjmp(recovery, signal); }

static int on_alternate_stack(int signal) {
	struct sigaction action;
	sigaction(signal, NULL, &action);
	return action.sa_flags & SA_ONSTACK;
}

static void *keep_calling(void *unused) {
	while (!done) {
		double sum = -1;
		int channels;
		OK(PXL(sums)(frame, &sum, 1, &channels));
		calling = 1;
		CHECK(sum == 0);
	}
	return unused;
}

static void signals(void) {
	CHECK(!on_alternate_stack(SIGRTMIN));
	thread caller = start(keep_calling, NULL);
	while (!calling) usleep(50);
	for (int i = 0; i < 300; i++) {
		pthread_kill(caller, SIGRTMIN);
		do usleep(50);
		while (interruptions <= i);
	}
	done = 1;
	join(caller);
}

static void faults_reach_their_owners(void) {
	char *gone = pages(PAGE);
	protect(gone, PAGE, NO_ACCESS);
	FAILS(PXL_BAD_POINTER, "can be written", PXL(version)((int *)gone));
	if (sigsetjmp(recovery, 1) == 0) {
		*(volatile char *)gone = 1;
		CHECK(!"the fault was lost");
	}
}

static void forks(void) {
	int status = -1;
	if (fork() == 0) {
		pxl_handle device = 1;
		alarm(20);
		FAILS(PXL_FORKED, "forked", PXL(device_open)("cpu", 0, &device));
		CHECK(device == 0);
		FAILS(PXL_FORKED, "spawn", PXL(close)(frame));
		FAILS(PXL_FORKED, "forked", PXL(close_all)());
		fflush(stdout);
		_exit(failures != 0);
	}
	wait(&status);
	CHECK(status == 0 && live() == 2);
}

int main(int argc, char **argv) {
	sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
	sigaction(SIGSEGV, &(struct sigaction){.sa_handler = catch_fault}, NULL);
	if (!CHECK(argc == 2 && LOAD(argv[1]))) return verdict();
	CHECK(!on_alternate_stack(SIGRTMIN)); // even before Go has finished starting
	pxl_handle device;
	OK(PXL(device_open)("", 0, &device));
	OK(PXL(frame_create)(device, 64, 64, PXL_GRAY8, &frame));
	RUN(signals);
	RUN(faults_reach_their_owners);
	RUN(forks);
	return verdict();
}
