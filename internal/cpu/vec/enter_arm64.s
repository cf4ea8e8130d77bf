#include "funcdata.h"
#include "go_asm.h"

// func enter(code uintptr, args unsafe.Pointer)
TEXT ·enter(SB), 0, $16-16
	NO_LOCAL_POINTERS
	MOVD code+0(FP), R1
	CALL (R1)

	MOVD code+0(FP), R1
	ADD  $const_cOffset, R1
	MOVD args+8(FP), R0

	// Go keeps the caller's frame pointer just below the stack pointer, where the C code writes.
	MOVD -8(RSP), R19
	CALL (R1)
	MOVD R19, -8(RSP)
	RET
