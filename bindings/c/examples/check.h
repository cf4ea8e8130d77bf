#include <stdio.h>
#include <stdlib.h>

#include "pixlane.h"

// check ends the program with the library's own words if a call has failed.
static void check(int status) {
	if (status != PXL_OK) {
		char text[1024];
		pxl_error_text(status, text, sizeof text);
		fprintf(stderr, "%s\n", text);
		exit(1);
	}
}

// property returns a whole number, such as a frame's "width".
static inline int property(pxl_handle object, const char *name) {
	double value;
	check(pxl_get_number(object, name, &value));
	return (int)value;
}
