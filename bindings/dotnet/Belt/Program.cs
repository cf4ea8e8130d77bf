// Saves a pattern, and judges each frame of a made-up camera by a job.

using Pixlane;

var info = new ImageInfo(320, 240, Format.Gray8);
var screw = new byte[16 * 16];
new Random(1).NextBytes(screw);

using var device = Device.Open();
using (var pattern = device.Upload<byte>(screw, new ImageInfo(16, 16, Format.Gray8)))
{
    pattern.Write("screw.png");
}

var screws = new FindStep { Name = "screws", Pattern = "screw.png", Threshold = 0.9 };
using var pipeline = device.NewPipeline([screws], [new JobCheck("screws.count") { Min = 2 }]);

// This thread stands for a camera's callback. One plate has lost a screw.
var camera = Task.Run(() =>
{
    foreach (byte[] pixels in new[] { Plate(40, 200), Plate(60), Plate(50, 210) })
    {
        pipeline.TrySubmit<byte>(pixels, info, wait: Timeout.InfiniteTimeSpan);
    }
    pipeline.Finish();
});

await foreach (var result in pipeline.ResultsAsync())
{
    string places = string.Join(", ", result.Rows(screws).Select(match => match.X).Order());
    string verdict = result.Passed ? "passes" : $"fails {string.Join(", ", result.Failed)}";
    Console.WriteLine($"plate {result.Index} has screws at {places} and {verdict}");
}
await camera;

byte[] Plate(params int[] places)
{
    var pixels = new byte[info.Width * info.Height];
    foreach (int left in places)
    {
        for (int y = 0; y < 16; y++)
        {
            Array.Copy(screw, 16 * y, pixels, (100 + y) * info.Width + left, 16);
        }
    }
    return pixels;
}
