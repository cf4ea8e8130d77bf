// Loads the library by hand, as .NET, Python and LabVIEW do. PXL(close) is then pxl_close.
#include <stddef.h>

static void *library;

#ifdef _WIN32
#include <windows.h>
#define LOAD(path) (library = LoadLibraryA(path))
#define UNLOAD() FreeLibrary(library)
#define PXL(function) ((__typeof__(&pxl_##function))(void (*)(void))GetProcAddress(library, "pxl_" #function))
#else
#include <dlfcn.h>
#define LOAD(path) (library = dlopen(path, RTLD_NOW))
#define UNLOAD() (dlclose(library) == 0)
#define PXL(function) ((__typeof__(&pxl_##function))dlsym(library, "pxl_" #function))
#endif

#include "check.h"
