package gl

// bindings pairs each target with the query for what is bound to it.
var bindings = [...]struct{ target, query uintptr }{
	{glTexture2D, glTextureBinding2D},
	{glTextureRectangle, glTextureBindingRectangle},
	{glTexture2DMultisample, glTextureBinding2DMultisample},
	{glTexture1D, glTextureBinding1D},
	{glTexture3D, glTextureBinding3D},
	{glTextureCubeMap, glTextureBindingCubeMap},
	{glTextureBuffer, glTextureBindingBuffer},
	{glTexture1DArray, glTextureBinding1DArray},
	{glTexture2DArray, glTextureBinding2DArray},
	{glTextureCubeMapArray, glTextureBindingCubeMapArray},
	{glTexture2DMultisampleArray, glTextureBinding2DMultisampleArray},
}

// targetOf binds a texture for a moment, to see where it lands. Mesa refuses to be asked for GL_TEXTURE_TARGET.
func (c *context) targetOf(texture uint32) uint32 {
	unit := c.integer(glMaxCombinedTextureImageUnits) - 1
	defer c.activeTexture.Call(c.integer(glActiveTexture))
	c.activeTexture.Call(glTexture0 + unit)
	var before [len(bindings)]uintptr
	for i, b := range bindings {
		before[i] = c.integer(b.query)
	}
	c.bindTextureUnit.Call(unit, uintptr(texture))
	for i, b := range bindings {
		if c.integer(b.query) == uintptr(texture) {
			c.bindTexture.Call(b.target, before[i])
			return uint32(b.target)
		}
	}
	return 0
}
