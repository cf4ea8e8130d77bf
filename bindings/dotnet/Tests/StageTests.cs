/// <summary>Each stage and option reaches the library, and agrees with a plain computation.</summary>
internal static class StageTests
{
    private static readonly ImageInfo Words = new(10, 6, Format.Gray16), Floats = Words with { Format = Format.Gray32F };

    public static void Correct()
    {
        var device = Shared.Device;
        ushort[] flat = Noise.Words(60, 2000, 3000, 1), dark = Noise.Words(60, 0, 99, 2), raw = Noise.Words(60, 0, 2000, 3);
        using var frame = device.Upload<ushort>(flat, Words);
        using var calibration = new Calibration(new() { Median = true, Offset = 3 });
        calibration.AddFlat(frame);
        calibration.AddFlat(frame);
        frame.Upload<ushort>(dark, Words);
        calibration.AddFlat(frame); // an outlier, which the median ignores
        calibration.AddDark(frame);
        using var flatField = device.NewFlatField(calibration);

        var floats = new float[60];
        flatField.CorrectImage<float, ushort>(floats, Floats, raw, Words);
        double mean = flat.Zip(dark, (f, d) => f - d).Average();
        for (int i = 0; i < 60; i++)
        {
            Near(floats[i], (raw[i] - dark[i]) * mean / (flat[i] - dark[i]) + 3, 1e-3);
        }
        var rounded = floats.Select(value => (ushort)Math.Max(0, Math.Round(value)));
        frame.Upload<ushort>(raw, Words);
        using var result = device.NewFrame(10, 6, Format.Gray16);
        flatField.Correct(result, frame);
        Same(result.ToArray<ushort>(), rounded);
        flatField.CorrectImage<ushort, ushort>(raw, Words, raw, Words);
        Same(raw, rounded);
    }

    public static void TransmissionAndRepair()
    {
        var device = Shared.Device;
        var row = new ImageInfo(3, 1, Format.Gray8);
        using var flat = device.Upload<byte>([110, 110, 110], row);
        using var flatDark = device.Upload<byte>([46, 46, 46], row);
        using var bad = device.Upload<byte>([1, 0, 0], row);
        using var calibration = new Calibration(new() { Transmission = true, Repair = true });
        calibration.AddFlat(flat);
        calibration.AddFlatDark(flatDark);
        calibration.SetBadPixels(bad);
        using var flatField = device.NewFlatField(calibration);
        var result = new float[3];
        flatField.CorrectImage<float, byte>(result, row with { Format = Format.Gray32F }, [200, 16, 32], row);
        Equal(flatField.BadSamples, 1);
        Same(result, [0.25f, 0.25f, 0.5f]);
    }

    public static void AMosaicKeepsItsColoursUntilItIsBalanced()
    {
        var device = Shared.Device;
        using var mosaic = device.Upload<byte>([100, 50, 200, 100], new(2, 2, Format.Gray8));
        using var calibration = new Calibration(new() { Bayer = Bayer.Grbg });
        calibration.AddFlat(mosaic);
        using var flatField = device.NewFlatField(calibration);
        flatField.Correct(mosaic, mosaic);
        using var balanced = device.NewFrame(2, 2, Format.Gray8);
        Same(Frame.Balance(balanced, mosaic, Bayer.Grbg), [1, 2, 0.5, 1]);
        Same<byte>(balanced.ToArray<byte>(), [100, 100, 100, 100]);
    }

    public static void StatsAndHistograms()
    {
        var device = Shared.Device;
        float[] pixels = [0, 0, 1, 0, 0, 7, 0, 0, float.NaN, 0, 0, float.NaN];
        using var frame = device.Upload<float>(pixels, new(4, 1, Format.Bgr32F) { WhiteLevel = 6 });
        var stats = frame.Stats();
        Same(stats.Select(channel => channel.Channel), ["r", "g", "b"]);
        Equal(stats[0], new Stats { Channel = "r", Sum = 8, Mean = 4, Min = 1, Max = 7, StdDev = 3, Saturated = 1, NonFinite = 2 });
        var histogram = frame.Histogram(2, min: -2, max: 10);
        Equal((histogram.Min, histogram.Max, histogram.Counts.Count), (-2, 10, 3));
        Same(histogram.Counts.SelectMany(counts => counts), [1, 1, 4, 0, 4, 0]);
    }

    public static void MaskedScores()
    {
        var device = Shared.Device;
        byte[] scene = Noise.Bytes(31 * 20, 1), image = Noise.Bytes(7 * 5, 2);
        byte[] mask = Noise.Bytes(7 * 5, 3).Select(value => (byte)(value / 128)).ToArray();
        using var sceneFrame = device.Upload<byte>(scene, new(31, 20, Format.Gray8));
        using var imageFrame = device.Upload<byte>(image, new(7, 5, Format.Gray8));
        using var maskFrame = device.Upload<byte>(mask, new(7, 5, Format.Gray8));
        using var map = device.NewFrame(25, 16, Format.Gray32F);
        int[] counted = Enumerable.Range(0, 35).Where(i => mask[i] != 0).ToArray();
        foreach (var method in new[] { Method.Zncc, Method.Ncc, Method.SqDiff })
        {
            using var pattern = device.NewPattern(imageFrame, new() { Mask = maskFrame, Method = method });
            Equal((pattern.Width, pattern.Height), (7, 5));
            pattern.Scores(map, sceneFrame);
            float[] scores = map.ToArray<float>();
            for (int at = 0; at < 25 * 16; at++)
            {
                var window = counted.Select(i => (double)scene[(at / 25 + i / 7) * 31 + at % 25 + i % 7]);
                Near(scores[at], Score(method, window, counted.Select(i => (double)image[i])), 1e-5);
            }
        }
    }

    public static void Find()
    {
        var device = Shared.Device;
        using var scene = device.Upload<byte>(Noise.Bytes(80 * 60 * 3), new(80, 60, Format.Rgb8));
        using var first = scene.Region(60, 5, 9, 8);
        using var second = scene.Region(10, 40, 9, 8);
        second.CopyFrom(first);
        using var pattern = device.NewPattern(first, new() { Gray = true });
        Match[] both =
        [
            new() { X = 60, Y = 5, CX = 64, CY = 8.5, Scale = 1, Score = 1 },
            new() { X = 10, Y = 40, CX = 14, CY = 43.5, Scale = 1, Score = 1 },
        ];
        Same(pattern.Find(scene, new() { MaxMatches = int.MaxValue }, out bool more), both);
        That(!more);
        Same(pattern.Find(scene, new() { MaxMatches = 1 }, out more), both[..1]);
        That(more);
        var loose = new FindOptions { Threshold = 0, MaxMatches = 999 };
        int apart = pattern.Find(scene, loose with { MaxOverlap = 0 }).Length;
        That(apart > 2 && apart < pattern.Find(scene, loose with { MaxOverlap = 1 }).Length);
    }

    public static void AnglesAndScales()
    {
        var device = Shared.Device;
        byte[] tiles = Noise.Bytes(8 * 8), pixels = Noise.Bytes(160 * 120, 2);
        byte[] part = Enumerable.Range(0, 40 * 40).Select(i => tiles[i / 40 / 5 * 8 + i % 40 / 5]).ToArray();
        // Twice the size, and a quarter turn counter-clockwise: the part's right edge is at the top.
        for (int i = 0; i < 80 * 80; i++)
        {
            var (y, x) = Math.DivRem(i, 80);
            pixels[(10 + y) * 160 + 50 + x] = part[x / 2 * 40 + 39 - y / 2];
        }
        using var scene = device.Upload<byte>(pixels, new(160, 120, Format.Gray8));
        using var image = device.Upload<byte>(part, new(40, 40, Format.Gray8));
        using var pattern = device.NewPattern(image, new() { Angle = (-180, 180), Scale = (1, 2.5) });
        var match = pattern.Find(scene).Single();
        Equal((match.X, match.Y), (70, 30));
        Near(double.Hypot(match.CX - 89.5, match.CY - 49.5), 0, 0.1);
        Near(match.Angle, 90, 0.1);
        Near(match.Scale, 2, 0.01);

        using var map = device.NewFrame(121, 81, Format.Gray32F);
        using var upright = device.NewPattern(image, new() { Search = Search.Pyramid });
        Fails(ErrorKind.Invalid, "no score map", () => upright.Scores(map, scene));
        void Refused(string words, PatternOptions options) => Fails(ErrorKind.Invalid, words, () => device.NewPattern(image, options));
        Refused("angles are 30 to -30", new() { Angle = (30, -30) });
        Refused("cannot turn or scale", new() { Angle = (0, 9), Search = Search.Exact });
        Refused("not by sqdiff", new() { Scale = (1, 2), Method = Method.SqDiff });
    }

    private static double Score(Method method, IEnumerable<double> a, IEnumerable<double> b)
    {
        if (method == Method.SqDiff)
        {
            return a.Zip(b, (x, y) => (x - y) * (x - y)).Sum();
        }
        var (meanA, meanB) = method == Method.Zncc ? (a.Average(), b.Average()) : (0, 0);
        return a.Zip(b, (x, y) => (x - meanA) * (y - meanB)).Sum()
            / Math.Sqrt(a.Sum(x => Math.Pow(x - meanA, 2)) * b.Sum(y => Math.Pow(y - meanB, 2)));
    }
}
