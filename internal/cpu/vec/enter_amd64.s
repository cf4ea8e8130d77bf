#include "funcdata.h"
#include "go_asm.h"

// The C code is built for a stack that is aligned to 64 bytes. Go can unwind only a frame whose size follows from the
// address of the instruction, so each misalignment has a call of its own.
#define CALL_IF_OFF_BY(n) \
	CMPQ  BX, $n; \
	JNE   5(PC);  \
	ADJSP $n;     \
	CALL  AX;     \
	ADJSP $-n;    \
	RET

// func enter(code uintptr, args unsafe.Pointer)
TEXT ·enter(SB), 0, $8-16
	NO_LOCAL_POINTERS
	MOVQ code+0(FP), AX
	CALL AX

	MOVQ code+0(FP), AX
	ADDQ $const_cOffset, AX
	MOVQ args+8(FP), DI
	MOVQ SP, BX
	ANDQ $63, BX
	CALL_IF_OFF_BY(8)
	CALL_IF_OFF_BY(16)
	CALL_IF_OFF_BY(24)
	CALL_IF_OFF_BY(32)
	CALL_IF_OFF_BY(40)
	CALL_IF_OFF_BY(48)
	CALL_IF_OFF_BY(56)
	CALL AX
	RET
