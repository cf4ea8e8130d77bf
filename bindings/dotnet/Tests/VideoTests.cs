using System.Diagnostics;

/// <summary>Encoding, videos and screens.</summary>
internal static class VideoTests
{
    private const int Width = 64, Height = 48, Frames = 10;

    public static void AStreamDecodesToItsFrames() => WithFile(path =>
    {
        using var encoder = Shared.Device.NewEncoder(Width, Height, new() { Encoder = "x264", KeyInterval = 4 });
        Equal(encoder.Fetch(TimeSpan.FromMilliseconds(10)), null);
        Feed(Shared.Device, encoder);
        encoder.Finish();
        var packets = Enumerable.Range(0, Frames).Select(_ => encoder.Fetch()!).ToArray();
        Equal((encoder.Fetch(), encoder.Name, encoder.Dropped, encoder.Notes.Count), (null, "x264", 0, 0));
        Same(packets.Select(p => p.Time), Enumerable.Range(0, Frames).Select(TimeOf));
        That(packets[0].Key && !packets.All(p => p.Key));
        File.WriteAllBytes(path, packets.SelectMany(p => p.Data).ToArray());
        Alike(Decode(path, "rgb24"), Enumerable.Range(0, Frames).SelectMany(Picture).ToArray());
    });

    public static void AVideoGoesThroughAPipeline() => WithFile(path =>
    {
        using (var encoder = Shared.Device.NewMp4Encoder(path, Width, Height))
        {
            Feed(Shared.Device, encoder);
        }
        using var pipeline = Shared.Device.NewPipeline([new StatsStep()]);
        using Video first = Shared.Device.OpenVideo(path), second = Shared.Device.OpenVideo(path);
        foreach (var run in new[] { pipeline.Run(first), pipeline.RunAsync(second).ToBlockingEnumerable() })
        {
            var results = run.ToArray();
            Alike(results.Select(r => (byte)r.Rows<StatsRow>("stats")[0].Mean).ToArray(),
                Enumerable.Range(0, Frames).Select(i => Picture(i)[0]).ToArray());
            Near(results[^1].Time.TotalSeconds, TimeOf(Frames - 1).TotalSeconds, 1e-4);
        }
    });

    public static void AKeyframeComesOnRequest() => WithFile(_ =>
    {
        using var frame = Shared.Device.Upload<byte>(Noise.Bytes(Width * Height), new(Width, Height, Format.Gray8));
        using var encoder = Shared.Device.NewEncoder(Width, Height);
        encoder.Encode(frame, TimeOf(0));
        encoder.Encode(frame, TimeOf(1));
        encoder.RequestKey();
        encoder.Encode(frame, TimeOf(2));
        encoder.Finish();
        Equal((encoder.Fetch()!.Key, encoder.Fetch()!.Key, encoder.Fetch()!.Key), (true, false, true));
    });

    public static void TheBitRateChanges() => WithFile(_ =>
    {
        using var frame = Shared.Device.Upload<byte>(Noise.Bytes(256 * 256), new(256, 256, Format.Gray8));
        using var encoder = Shared.Device.NewEncoder(
            256, 256, new() { Quality = 1, Live = true, MaxDelay = TimeSpan.FromMinutes(1) });
        Fails(ErrorKind.Invalid, "bit rate is 5", () => encoder.SetBitRate(5));
        encoder.Encode(frame, TimeOf(0));
        encoder.SetBitRate(100_000);
        encoder.Encode(frame, TimeOf(1));
        encoder.Finish();
        var (fine, coarse) = (encoder.Fetch()!, encoder.Fetch()!);
        Equal((coarse.Key, coarse.Data.Length < fine.Data.Length / 4), (true, true));
    });

    public static void ALargePacketComesWhole() => WithFile(path =>
    {
        byte[] picture = Noise.Bytes(256 * 256);
        using var frame = Shared.Device.Upload<byte>(picture, new(256, 256, Format.Gray8));
        using var encoder = Shared.Device.NewEncoder(256, 256, new() { Quality = 1 });
        encoder.Encode(frame, default);
        encoder.Finish();
        File.WriteAllBytes(path, encoder.Fetch()!.Data);
        Alike(Decode(path, "gray"), picture);
    });

    public static void DisposingCutsAWaitShort() => WithFile(_ =>
    {
        var encoder = Shared.Device.NewEncoder(Width, Height);
        var waiter = Task.Run(() => Throws<ObjectDisposedException>(() =>
        {
            while (true)
            {
                encoder.Fetch(TimeSpan.FromHours(1));
            }
        }));
        Thread.Sleep(100); // so that the wait has probably begun
        encoder.Dispose();
        That(waiter.Wait(TimeSpan.FromMinutes(1)));
    });

    public static void AnMp4IsFinishedWithItsDeviceAndReadsBack() => WithFile(path =>
    {
        using var other = Device.Open();
        using var encoder = other.NewMp4Encoder(path, Width, Height, new() { Fps = 25 });
        Feed(other, encoder);
        other.Dispose();
        Throws<ObjectDisposedException>(encoder.Finish);

        using var video = Shared.Device.OpenVideo(path);
        Equal((video.Width, video.Height, video.Format, video.Frames, video.Fps, video.Duration),
            (Width, Height, Format.Rgb8, Frames, 25, TimeOf(Frames)));
        var seen = new List<Frame>();
        while (video.Next(out var time) is { } frame)
        {
            Alike(frame.ToArray<byte>(), Picture(seen.Count));
            Equal(time, TimeOf(seen.Count));
            seen.Add(frame);
            Collect();
        }
        Equal(seen.Count, Frames);
        Throws<ObjectDisposedException>(() => seen[0].Sums());
    });

    public static void TheScreenIsCaptured()
    {
        if (Environment.GetEnvironmentVariable("PIXLANE_TEST_XVFB") is null or "")
        {
            throw new SkipException("needs the white Xvfb that go test starts");
        }
        Equal(Screen.Monitors().Single() with { Name = "" }, new("", 0, 0, 320, 240));
        using var screen = Shared.Device.OpenScreen(new() { Region = (140, 110, Width, Height), Fps = 500, HideCursor = true });
        for (int i = 0; i < 20; i++)
        {
            Same(screen.Next(out var time)!.Sums(), Enumerable.Repeat(255.0 * Width * Height, 3));
            Equal(time.Ticks, (i + screen.Dropped) * 2 * TimeSpan.TicksPerMillisecond);
        }
        Same(screen.Notes, []);
        using var pipeline = Shared.Device.NewPipeline([new StatsStep()]);
        var result = pipeline.Run(screen).First();
        Equal((result.Origin, result.Stale), ((140, 110), false));
        Fails(ErrorKind.Unavailable, "no window has \"nothing\"", () => Shared.Device.OpenScreen(new() { Window = "nothing" }));
    }

    public static void MistakesAreNamed()
    {
        var device = Shared.Device;
        Fails(ErrorKind.File, "missing.mp4", () => device.OpenVideo("missing.mp4"));
        Fails(ErrorKind.Invalid, "not both", () => device.NewEncoder(Width, Height, new() { Quality = 9, BitRate = 9000 }));
        Fails(ErrorKind.Invalid, "frame rate", () => device.OpenScreen(new() { Fps = -1 }));
        Fails(ErrorKind.BadPointer, "null", () => device.OpenD3D11(0));
    }

    private static TimeSpan TimeOf(int i) => TimeSpan.FromMilliseconds(40 * i);

    private static byte[] Picture(int i) =>
        Enumerable.Repeat(new[] { (byte)(20 * i), (byte)60, (byte)(220 - 10 * i) }, Width * Height).SelectMany(p => p).ToArray();

    private static void Feed(Device device, VideoEncoder encoder)
    {
        for (int i = 0; i < Frames; i++)
        {
            using var frame = device.Upload<byte>(Picture(i), new(Width, Height, Format.Rgb8));
            encoder.Encode(frame, TimeOf(i));
        }
    }

    private static void Alike(byte[] got, byte[] want)
    {
        Equal(got.Length, want.Length);
        Near(got.Zip(want, (a, b) => Math.Abs(a - b)).Max(), 0, 4);
    }

    /// <summary>Runs a test that needs FFmpeg and a file.</summary>
    private static void WithFile(Action<string> test)
    {
        string program = OperatingSystem.IsWindows() ? "ffmpeg.exe" : "ffmpeg";
        var folders = (Environment.GetEnvironmentVariable("PATH") ?? "").Split(Path.PathSeparator);
        if (!folders.Any(folder => File.Exists(Path.Combine(folder, program))))
        {
            throw new SkipException("needs FFmpeg");
        }
        string path = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
        try
        {
            test(path);
        }
        finally
        {
            File.Delete(path);
        }
    }

    private static byte[] Decode(string path, string format)
    {
        string[] arguments = ["-v", "error", "-f", "h264", "-r", "25", "-i", path, "-sws_flags", "accurate_rnd+full_chroma_int",
            "-f", "rawvideo", "-pix_fmt", format, "-"];
        using var ffmpeg = Process.Start(new ProcessStartInfo("ffmpeg", arguments) { RedirectStandardOutput = true })!;
        var pixels = new MemoryStream();
        ffmpeg.StandardOutput.BaseStream.CopyTo(pixels);
        ffmpeg.WaitForExit();
        Equal(ffmpeg.ExitCode, 0);
        return pixels.ToArray();
    }
}
