// Reads a Direct3D 11 texture. With an argument, it only says whether there is a Direct3D device.
#define COBJMACROS
#include <d3d11.h>

#include "objects.h"

static ULONG references(ID3D11Texture2D *texture) { return ID3D11Texture2D_AddRef(texture), ID3D11Texture2D_Release(texture); }

// Wine's thread for a device can crash an exit that finds it still at work.
static void release(ID3D11Device *d3d, ID3D11DeviceContext *context) {
	if (d3d) ID3D11DeviceContext_Release(context), ID3D11Device_Release(d3d);
}

int main(int count, char **arguments) {
	(void)arguments;
	ID3D11Device *d3d = NULL;
	ID3D11DeviceContext *context;
	D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &d3d, NULL, &context);
	if (count > 1) return release(d3d, context), puts(d3d ? "yes" : "no") < 0;
	ID3D11Texture2D *texture;
	D3D11_TEXTURE2D_DESC shape = {.Width = 33, .Height = 17, .MipLevels = 1, .ArraySize = 1, .SampleDesc.Count = 1,
	                              .Format = DXGI_FORMAT_B8G8R8A8_UNORM, .BindFlags = D3D11_BIND_SHADER_RESOURCE};
	if (!CHECK(SUCCEEDED(ID3D11Device_CreateTexture2D(d3d, &shape, NULL, &texture)))) return verdict();

	pxl_handle device = open_device(0), source, frame;
	FAILS(PXL_INVALID, "not an ID3D11Texture2D", pxl_d3d11_open(device, d3d, &source));
	OK(pxl_d3d11_open(device, texture, &source));
	CHECK(references(texture) == 2);
	for (int i = 0; i < 2; i++) {
		unsigned drawn[17][33], got[17][33];
		double seconds;
		for (int p = 0; p < 17 * 33; p++) drawn[p / 33][p % 33] = noise() * 3;
		ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)texture, 0, NULL, drawn, sizeof drawn[0], 0);
		OK(pxl_source_next(source, &seconds, &frame));
		OK(pxl_frame_download(frame, IMAGE(got, PXL_BGRA8)));
		CHECK(memcmp(got, drawn, sizeof got) == 0);
	}
	OK(pxl_close(device));
	CHECK(live() == 0 && references(texture) == 1);
	ID3D11Texture2D_Release(texture);
	release(d3d, context);
	return verdict();
}
