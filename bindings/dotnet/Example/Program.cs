// Masked pattern matching, reading back the whole score map, and finding the pattern where it is turned.
//
//   Example                           searches a made-up scene for a ring
//   Example SCENE PATTERN [MASK]      searches image files

using Pixlane;

if (args.Length is 1 or > 3)
{
    Console.Error.WriteLine("usage: Example [SCENE PATTERN [MASK]]");
    return 2;
}
try
{
    using var device = Device.Open();
    using var scene = args.Length > 0 ? device.Read(args[0]) : Draw(device, 320, 240, Scene);
    using var image = args.Length > 0 ? device.Read(args[1]) : Draw(device, 33, 33, (x, y) => Ring(x, y) ?? 0);
    using var mask = args.Length switch
    {
        0 => Draw(device, 33, 33, (x, y) => Ring(x, y) is null ? 0 : 255),
        3 => device.Read(args[2]),
        _ => null,
    };
    using var pattern = device.NewPattern(image, new PatternOptions { Mask = mask });

    // Only the matches leave the device here.
    foreach (var match in pattern.Find(scene))
    {
        Console.WriteLine($"match at {match.X},{match.Y} scores {match.Score:F3}");
    }

    // And here the score of every position does.
    using var map = device.NewFrame(scene.Width - pattern.Width + 1, scene.Height - pattern.Height + 1, Format.Gray32F);
    pattern.Scores(map, scene);
    float[] scores = map.ToArray<float>();
    var (row, column) = Math.DivRem(Array.IndexOf(scores, scores.Max()), map.Width);
    Console.WriteLine($"the {map.Width}x{map.Height} score map from {device.Name} peaks at {column},{row}");

    // Angles and scales belong to a pattern, which then has no score map.
    using var turned = device.NewPattern(image, new PatternOptions { Mask = mask, Angle = (45, 135) });
    foreach (var match in turned.Find(scene))
    {
        Console.WriteLine($"match around {match.CX:F1},{match.CY:F1} is turned by {match.Angle:F0} degrees");
    }
    return 0;
}
catch (PixlaneException e)
{
    Console.Error.WriteLine(e.Message);
    return 1;
}

// The ring is shaded, and the background shows around and through it.
static int? Ring(int x, int y) =>
    double.Hypot(x - 16, y - 16) is >= 8 and <= 16 ? 100 + (x * x + 3 * y * y) % 150 : null;

static int Scene(int x, int y) =>
    Ring(x - 200, y - 60) ?? Ring(x - 40, y - 150) / 3 ?? Ring(132 - y, x - 120) ?? (x * 7 + y * y) % 251;

static Frame Draw(Device device, int width, int height, Func<int, int, int> shade)
{
    byte[] pixels = Enumerable.Range(0, width * height).Select(i => (byte)shade(i % width, i / width)).ToArray();
    return device.Upload<byte>(pixels, new ImageInfo(width, height, Format.Gray8));
}
