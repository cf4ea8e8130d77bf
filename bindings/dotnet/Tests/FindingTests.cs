using System.Diagnostics;

/// <summary>The options and columns of finding. The poses in real pictures were fitted apart from pixlane, to half a pixel.</summary>
internal static class FindingTests
{
    private const string Clips = "../fastest-ipm/Src8.bmp";
    private static readonly Device Device = Shared.Device;
    private static readonly PatternOptions AnyWay = new() { Angle = (-180, 180) };

    public static void PartsWhoseBoxesOverlap()
    {
        foreach (var how in new[] { AnyWay with { AutoMask = true }, AnyWay with { Method = Method.Edges } })
        {
            var found = Find("clip.png", how, Clips).OrderBy(match => match.CX).ToArray();
            Equal(found.Length, 3);
            At(found[0], 168.6, 344.8, -12.9);
            At(found[1], 356.1, 168.8, 25.6);
            At(found[2], 464.6, 197.8, 68.3);
        }
    }

    public static void InvertedParts()
    {
        Equal(Find("led.png", new(), "led_inverted.png").Length, 0);
        Equal(Find("led.png", new() { Polarity = Polarity.Any }, "led_inverted.png").Length, 6);
    }

    public static void Limits()
    {
        using var mask = Real("clip_mask.png");
        var match = Find("clip.png", AnyWay with { Mask = mask }, "clip_5pc_out.png").Single();
        At(match, 78.6, 104.8, -12.9);
        Near(match.Visible, 0.95, 0.03);
        That(Find("clip.png", AnyWay with { Mask = mask }, "clip_5pc_out.png", new() { MinVisible = 1 }).All(m => m.AtLimit));
        That(Find("clip.png", new() { Angle = (-5, 5) }, Clips, new() { Threshold = 0.5 })[0].AtLimit);
    }

    public static void ContrastAndSize()
    {
        byte[] faint = [.. Noise.Bytes(16 * 12).Select(sample => (byte)(sample / 4))];
        using var scene = Device.Upload<byte>(faint, new(16, 12, Format.Gray8));
        using var image = Device.Upload<byte>([.. faint.Select(sample => (byte)(sample * 4))], new(16, 12, Format.Gray8));
        using var pattern = Device.NewPattern(image);
        var match = pattern.Find(scene, new() { MinContrast = 0.2 }).Single();
        Near(match.Contrast, 0.25, 0.001);
        Equal((match.Width, match.Height), (16, 12));
        Same(pattern.Find(scene, new() { MinContrast = 0.3 }), []);
        That(new HashSet<Match> { match }.Contains(match with { Contrast = 0 }) && match != match with { Angle = 1 });
        Same(pattern.Notes, []);
    }

    public static void AnAmbiguousPatternHasANote()
    {
        byte[] track = [.. Enumerable.Range(0, 32 * 32).Select(i => (byte)(i / 32 / 8 == 1 ? 200 : 30))];
        using var image = Device.Upload<byte>(track, new(32, 32, Format.Gray8));
        using var pattern = Device.NewPattern(image);
        That(pattern.Notes.Single().Contains("slides left and right"));
    }

    /// <summary>Left alone, each of these searches takes over a minute.</summary>
    public static void Cancelling()
    {
        using var folder = new Folder();
        using var cpu = Device.Open("cpu", new() { Threads = 1 });
        using var image = cpu.Upload<byte>(Noise.Bytes(128 * 128), new(128, 128, Format.Gray8));
        using var scene = cpu.Upload<byte>(Noise.Bytes(6000 * 4000, 2), new(6000, 4000, Format.Gray8));
        using var pattern = cpu.NewPattern(image, AnyWay);
        var step = new FindStep { Pattern = folder["part.png"], Angle = AnyWay.Angle };
        image.Write(step.Pattern);
        using var pipeline = cpu.NewPipeline([step]);
        Action<CancellationToken>[] searches =
        [
            cancel => pattern.Find(scene, null, cancel),
            cancel => scene.Apply(step, null, cancel),
            cancel => _ = pipeline.Run([scene], cancel).ToArray(),
        ];
        using var exact = cpu.NewPattern(image);
        using var map = cpu.NewFrame(1, 1, Format.Gray32F);
        Throws<OperationCanceledException>(() => exact.Scores(map, image, new CancellationToken(canceled: true)));
        foreach (var search in searches)
        {
            using var stop = new CancellationTokenSource(500);
            var began = Process.GetCurrentProcess().TotalProcessorTime;
            Equal(Throws<OperationCanceledException>(() => search(stop.Token)).CancellationToken, stop.Token);
            That(Process.GetCurrentProcess().TotalProcessorTime - began < TimeSpan.FromSeconds(10));
            Throws<OperationCanceledException>(() => search(stop.Token));
        }
    }

    private static Frame Real(string name) => Environment.GetEnvironmentVariable("PIXLANE_TESTDATA") is { Length: > 0 } folder
        ? Device.Read(Path.Combine(folder, "parts", name))
        : throw new SkipException("PIXLANE_TESTDATA does not name the folder of real images");

    private static Match[] Find(string part, PatternOptions how, string picture, FindOptions? limits = null)
    {
        using Frame image = Real(part), scene = Real(picture);
        using var pattern = Device.NewPattern(image, how);
        return pattern.Find(scene, limits);
    }

    private static void At(Match match, double x, double y, double angle)
    {
        Near(double.Hypot(match.CX - x, match.CY - y), 0, 1);
        Near(match.Angle, angle, 1);
        That(!match.AtLimit);
    }
}
