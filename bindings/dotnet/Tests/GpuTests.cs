using System.Runtime.InteropServices;

/// <summary>Other CUDA code in the process. With PIXLANE_REQUIRE_CUDA=1, what would be skipped fails.</summary>
internal static unsafe class GpuTests
{
    private static readonly ImageInfo Info = new(40, 30, Format.Gray8);
    private static readonly byte[] Pixels = Noise.Bytes(40 * 30);

    public static void APrivateContextSurvivesAReset()
    {
        using var host = Open(shared: true);
        using var device = Open(shared: false);
        using var scene = device.Upload<byte>(Pixels, Info);
        using var part = scene.Region(7, 3, 8, 8);
        using var pattern = device.NewPattern(part);
        using var map = device.NewFrame(33, 23, Format.Gray32F);
        pattern.Scores(map, scene);
        Reset();
        Near(map.ToArray<float>()[3 * 33 + 7], 1, 1e-5);
        Equal(pattern.Find(scene).Single().X, 7);
    }

    public static void ASharedContextReportsAResetAndReopens()
    {
        using var device = Open(shared: true);
        using var frame = device.Upload<byte>(Pixels, Info);
        Reset();
        Fails(ErrorKind.DeviceLost, "cudaDeviceReset", () => frame.ToArray<byte>());

        // A new start of the context hands out the same addresses, which the old objects must neither use nor free.
        using var reopened = Open(shared: true);
        using var fresh = reopened.Upload<byte>(Pixels, Info);
        Fails(ErrorKind.DeviceLost, "cudaDeviceReset", () => frame.Sums());
        device.Dispose();
        Same(fresh.ToArray<byte>(), Pixels);
    }

    public static void DeviceMemoryIsWrappedAndHostMemoryIsNot()
    {
        using var device = Open(shared: true);
        using var frame = device.Upload<byte>(Pixels, Info);
        using var loan = frame.Borrow();
        long length = loan.Stride * 29 + 40;
        Fails(ErrorKind.BadPointer, "GPU's memory", () => frame.Download(new Span<byte>((void*)loan.Pixels, 40 * 30)));
        fixed (byte* start = Pixels)
        {
            nint host = (nint)start;
            That(Throws<PixlaneException>(() => device.Wrap(host, Pixels.Length, Info)).Message.Contains("host address"));
        }
        using var wrapped = device.Wrap(loan.Pixels, length, Info with { Stride = loan.Stride }, loan.Stream);
        Same(wrapped.ToArray<byte>(), Pixels);
    }

    private static Device Open(bool shared)
    {
        try
        {
            return Device.Open("cuda", new() { SharedContext = shared });
        }
        catch (PixlaneException e)
            when (e.Kind == ErrorKind.Unavailable && Environment.GetEnvironmentVariable("PIXLANE_REQUIRE_CUDA") != "1")
        {
            throw new SkipException($"needs a GPU: {e.Message}");
        }
    }

    /// <summary>Calls cudaDeviceReset or, where there is no CUDA runtime, what that calls in the driver.</summary>
    private static void Reset()
    {
        if (NativeLibrary.TryLoad("libcudart.so.13", out nint runtime))
        {
            Console.WriteLine("     resetting through the CUDA runtime");
            // A runtime that has not started has nothing to reset.
            Equal(((delegate* unmanaged<nint, int>)NativeLibrary.GetExport(runtime, "cudaFree"))(0), 0);
            Equal(((delegate* unmanaged<int>)NativeLibrary.GetExport(runtime, "cudaDeviceReset"))(), 0);
            return;
        }
        nint driver = NativeLibrary.Load(OperatingSystem.IsWindows() ? "nvcuda.dll" : "libcuda.so.1");
        if (!NativeLibrary.TryGetExport(driver, "cuDevicePrimaryCtxReset_v2", out nint reset))
        {
            reset = NativeLibrary.GetExport(driver, "cuDevicePrimaryCtxReset");
        }
        Equal(((delegate* unmanaged<int, int>)reset)(0), 0);
    }
}
