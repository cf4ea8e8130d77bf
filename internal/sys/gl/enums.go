package gl

// The constants of OpenGL, by its own names.
const (
	glVersion       = 0x1F02
	glExtensions    = 0x1F03
	glNumExtensions = 0x821D

	glTexture1D                 = 0x0DE0
	glTexture2D                 = 0x0DE1
	glTexture3D                 = 0x806F
	glTextureRectangle          = 0x84F5
	glTextureCubeMap            = 0x8513
	glTextureBuffer             = 0x8C2A
	glTexture1DArray            = 0x8C18
	glTexture2DArray            = 0x8C1A
	glTextureCubeMapArray       = 0x9009
	glTexture2DMultisample      = 0x9100
	glTexture2DMultisampleArray = 0x9102

	glTextureBinding1D                 = 0x8068
	glTextureBinding2D                 = 0x8069
	glTextureBinding3D                 = 0x806A
	glTextureBindingRectangle          = 0x84F6
	glTextureBindingCubeMap            = 0x8514
	glTextureBindingBuffer             = 0x8C2C
	glTextureBinding1DArray            = 0x8C1C
	glTextureBinding2DArray            = 0x8C1D
	glTextureBindingCubeMapArray       = 0x900A
	glTextureBinding2DMultisample      = 0x9104
	glTextureBinding2DMultisampleArray = 0x9105

	glTexture0                     = 0x84C0
	glActiveTexture                = 0x84E0
	glMaxCombinedTextureImageUnits = 0x8B4D

	glTextureWidth           = 0x1000
	glTextureHeight          = 0x1001
	glTextureInternalFormat  = 0x1003
	glTextureImmutableFormat = 0x912F
	glTextureMagFilter       = 0x2800
	glTextureMinFilter       = 0x2801
	glTextureViewMinLevel    = 0x82DB
	glTextureViewMinLayer    = 0x82DD

	glFramebuffer         = 0x8D40
	glFramebufferComplete = 0x8CD5
	glColorAttachment0    = 0x8CE0
	glColorBufferBit      = 0x4000
	glNearest             = 0x2600
	glScissorTest         = 0x0C11
	glDither              = 0x0BD0
	glFramebufferSRGB     = 0x8DB9
	glRasterizerDiscard   = 0x8C89

	glPixelPackBuffer        = 0x88EB
	glPixelPackBufferBinding = 0x88ED
	glPackSwapBytes          = 0x0D00
	glPackRowLength          = 0x0D02
	glPackSkipRows           = 0x0D03
	glPackSkipPixels         = 0x0D04
	glPackAlignment          = 0x0D05

	glUnsignedByte  = 0x1401
	glUnsignedShort = 0x1403
	glFloat         = 0x1406
	glHalfFloat     = 0x140B
	glRed           = 0x1903
	glRGB           = 0x1907
	glRGBA          = 0x1908
	glLuminance     = 0x1909
	glRedInteger    = 0x8D94
	glRGBAInteger   = 0x8D99

	glLuminance8  = 0x8040
	glLuminance16 = 0x8042
	glR8          = 0x8229
	glR16         = 0x822A
	glR16F        = 0x822D
	glR32F        = 0x822E
	glR8UI        = 0x8232
	glR16UI       = 0x8234
	glRGB8        = 0x8051
	glRGB16       = 0x8054
	glRGB16F      = 0x881B
	glRGB32F      = 0x8815
	glSRGB        = 0x8C40
	glSRGB8       = 0x8C41
	glRGBA8       = 0x8058
	glRGBA16      = 0x805B
	glRGBA16F     = 0x881A
	glRGBA32F     = 0x8814
	glRGBA8UI     = 0x8D7C
	glRGBA16UI    = 0x8D76
	glSRGBAlpha   = 0x8C42
	glSRGB8Alpha8 = 0x8C43
)
