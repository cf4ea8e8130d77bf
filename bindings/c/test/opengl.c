// Reads textures of a surfaceless EGL context. With an argument, it only says whether there is one.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "objects.h"

#define GL(function) ((__typeof__(&gl##function))eglGetProcAddress("gl" #function))

static double seconds;
static pxl_handle made;

static int make_context(void) {
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
	EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
	EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
	return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

// draw gives the bound texture noise, and checks the next frame. OpenGL has the bottom row first.
static void draw(pxl_handle source, int width, int height) {
	unsigned drawn[64 * 64], got[64 * 64], bytes = 4 * width * height;
	for (int i = 0; i < width * height; i++) drawn[i] = noise() * 3;
	GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
	pxl_handle frame;
	OK(pxl_source_next(source, &seconds, &frame));
	OK(pxl_frame_download(frame, got, bytes, width, height, -4 * width, PXL_RGBA8));
	CHECK(memcmp(got, drawn, bytes) == 0 && live() == 3);
}

static void *elsewhere(void *source) {
	FAILS(PXL_INVALID, "not current", pxl_source_next(*(pxl_handle *)source, &seconds, &made));
	return NULL;
}

int main(int count, char **arguments) {
	(void)arguments;
	int current = make_context();
	if (count > 1) return puts(current ? "yes" : "no") < 0;
	pxl_handle device = open_device(0), source;
	GLuint texture;
	GL(GenTextures)(1, &texture);
	GL(BindTexture)(GL_TEXTURE_2D, texture);
	GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	FAILS(PXL_INVALID, "999", pxl_opengl_open(device, 999, &source));
	OK(pxl_opengl_open(device, texture, &source));
	draw(source, 33, 17);
	CHECK(seconds == 0);
	join(start(elsewhere, &source));
	draw(source, 33, 17);
	draw(source, 64, 5);
	CHECK(seconds > 0);

	char text[1024] = "";
	OK(pxl_get_text(source, "route", text, sizeof text));
	CHECK(strcmp(text, "read back") == 0);
	OK(pxl_get_text(source, "notes", text, sizeof text));
	CHECK(text[0]);
	OK(pxl_close(device));
	FAILS(PXL_CLOSED, "source", pxl_close(source));
	CHECK(live() == 0 && GL(IsTexture)(texture) && GL(GetError)() == GL_NO_ERROR);
	return verdict();
}
