using System.Runtime.InteropServices;

/// <summary>A host's own OpenGL texture, in Mesa's surfaceless context.</summary>
internal static class TextureTests
{
    private const string Egl = "libEGL.so.1";

    public static void AnOpenGLTextureArrivesTopDown()
    {
        const int Surfaceless = 0x31DD, OpenGL = 0x30A2, Texture2D = 0x0DE1, Rgba8 = 0x8058, Rgba = 0x1908, UnsignedByte = 0x1401;
        const int Width = 33, Height = 17;
        nint display = NativeLibrary.TryLoad(Egl, out _) ? eglGetPlatformDisplay(Surfaceless, 0, 0) : 0;
        nint context = display != 0 && eglInitialize(display, 0, 0) && eglBindAPI(OpenGL)
            ? eglCreateContext(display, 0, 0, [0x3098, 4, 0x30FB, 5, 0x3038]) : 0;
        if (context == 0 || !eglMakeCurrent(display, 0, 0, context))
        {
            throw new SkipException("needs OpenGL 4.5 on Mesa's surfaceless platform");
        }
        try
        {
            byte[] picture = Noise.Bytes(4 * Width * Height);
            GL<GenTextures>()(1, out uint name);
            GL<BindTexture>()(Texture2D, name);
            GL<TexImage2D>()(Texture2D, 0, Rgba8, Width, Height, 0, Rgba, UnsignedByte, picture);
            using var cpu = Device.Open("cpu");
            using var texture = cpu.OpenOpenGL(name);
            Same(texture.Next(out _)!.ToArray<byte>(), picture.Chunk(4 * Width).Reverse().SelectMany(row => row));
            Equal(texture.Route, "read back");
        }
        finally
        {
            eglMakeCurrent(display, 0, 0, 0);
        }
    }

    private delegate void GenTextures(int count, out uint name);
    private delegate void BindTexture(int target, uint name);
    private delegate void TexImage2D(int target, int level, int stored, int width, int height, int border, int layout, int type, byte[] pixels);

    private static T GL<T>() => Marshal.GetDelegateForFunctionPointer<T>(eglGetProcAddress("gl" + typeof(T).Name));

    [DllImport(Egl)] private static extern nint eglGetPlatformDisplay(int platform, nint native, nint attributes);
    [DllImport(Egl)] private static extern bool eglInitialize(nint display, nint major, nint minor);
    [DllImport(Egl)] private static extern bool eglBindAPI(int api);
    [DllImport(Egl)] private static extern nint eglCreateContext(nint display, nint config, nint share, int[] attributes);
    [DllImport(Egl)] private static extern bool eglMakeCurrent(nint display, nint draw, nint read, nint context);
    [DllImport(Egl)] private static extern nint eglGetProcAddress(string name);
}
