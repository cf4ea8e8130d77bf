// Writes the examples' inputs into the current folder.
#include "objects.h"

enum { WIDTH = 160, HEIGHT = 120, SIDE = 16 };

int main(void) {
	static unsigned char color[HEIGHT][WIDTH][3], scene[HEIGHT][WIDTH], part[SIDE][SIDE], mask[SIDE][SIDE];
	static unsigned short flat[HEIGHT][WIDTH], dark[HEIGHT][WIDTH], raw[HEIGHT][WIDTH];
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			for (int c = 0; c < 3; c++) color[y][x][c] = noise() % (80 + 60 * c);
			scene[y][x] = noise();
			dark[y][x] = 100 + noise() % 20, flat[y][x] = 20000 + 50 * x + noise() % 500, raw[y][x] = 200 + noise() % 30000;
		}
	}
	// The part is a disc, at (30,20), on another background at (100,70), and a quarter turn to the left at (50,90).
	for (int y = 0; y < SIDE; y++) {
		for (int x = 0; x < SIDE; x++) {
			part[y][x] = scene[20 + y][30 + x], mask[y][x] = hypot(x - 7.5, y - 7.5) < 7 ? 255 : 0;
			if (mask[y][x]) scene[70 + y][100 + x] = scene[90 + SIDE - 1 - x][50 + y] = part[y][x];
		}
	}
	pxl_handle cpu;
	OK(pxl_device_open("cpu", 0, &cpu));
#define WRITE(name, format) OK(pxl_frame_write(upload(cpu, IMAGE(name, format)), #name ".png"))
	WRITE(color, PXL_RGB8);
	WRITE(scene, PXL_GRAY8), WRITE(part, PXL_GRAY8), WRITE(mask, PXL_GRAY8);
	WRITE(flat, PXL_GRAY16), WRITE(dark, PXL_GRAY16), WRITE(raw, PXL_GRAY16);
	FILE *job = fopen("job.yaml", "w");
	fputs("steps: [{name: parts, op: find, pattern: part.png, mask: mask.png}, {op: crop, region: [30, 20, 16, 8]}]\n"
	      "checks: [{value: parts.count, min: 2}]\n", job);
	fclose(job);
	return verdict();
}
