// Measures and judges the gears in the demo's frames, with the files that were taught for them.

using Pixlane;

var bore = new CircleStep { Name = "bore", Follow = "gear", Center = (42, 42), Radius = (4, 10), Polarity = CirclePolarity.Dark, MinContrast = 4000 };
JobStep[] steps =
[
    new WorldStep { File = "plane.yaml" },
    new CorrectStep { Calibration = "camera.tif" },
    new FindStep { Name = "gear", Pattern = "part.png" },
    bore,
    new GapStep { Name = "across", Follow = "gear", Line = [42, -1, 42, 85], Width = 3, MinContrast = 8000 },
    new CompareStep { Name = "defects", Follow = "gear", Golden = ["part.png"], Tolerance = 4000, MinArea = 12 },
    new OverlayStep(),
    new KeepStep { Folder = "failed", Megabytes = 50, Overlay = true },
];
JobCheck[] checks =
[
    new("gear.count") { Min = 1 },
    new("bore.diameter_mm") { Min = 3.2, Max = 3.6 },
    new("across.distance_mm") { Min = 19.3, Max = 19.9 },
    new("defects.per_part") { Max = 0 },
];

using var device = Device.Open();
using var pipeline = device.NewPipeline(steps, checks, new PipelineOptions { Pictures = true });

// This thread stands for a camera's callback.
var camera = Task.Run(() =>
{
    for (int page = 0; page < 12; page++)
    {
        using var frame = device.Read("raw.tif", page);
        pipeline.TrySubmit(frame, wait: Timeout.InfiniteTimeSpan);
    }
    pipeline.Finish();
});

await foreach (var result in pipeline.ResultsAsync())
{
    string verdict = result.Passed ? "passes" : $"fails {string.Join(", ", result.Failed)}";
    var bores = result.Rows(bore);
    string size = bores.Count == 0 ? "it shows no bore" : $"its widest bore is {bores.Max(row => row.DiameterMM):F1} mm";
    Console.WriteLine($"frame {result.Index} {verdict}; {size}");
    using var overlay = result.Picture!;
    overlay.Write($"shown-{result.Index}.png");
}
await camera;
