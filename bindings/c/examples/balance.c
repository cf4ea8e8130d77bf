// Sums the channels of a colour picture, and white-balances it.
#include "check.h"

int main(int argc, char **argv) {
	if (argc != 3) {
		fprintf(stderr, "usage: balance PICTURE OUTPUT\n");
		return 2;
	}
	pxl_handle device, frame;
	check(pxl_device_open("", 0, &device));
	check(pxl_frame_read(device, argv[1], 0, &frame));

	// Results arrive in ordinary host memory, wherever the frame is.
	double sums[4], gains[4];
	int count;
	check(pxl_sums(frame, sums, 4, &count));
	printf("sums");
	for (int i = 0; i < count; i++) printf(" %.0f", sums[i]);

	check(pxl_balance(frame, frame, 0, gains, 4, &count));
	printf("\ngains");
	for (int i = 0; i < count; i++) printf(" %.4f", gains[i]);
	printf("\n");

	check(pxl_frame_write(frame, argv[2]));
	check(pxl_close(device)); // and the frame with it
	return 0;
}
