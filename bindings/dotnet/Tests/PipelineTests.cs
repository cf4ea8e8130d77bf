using System.Threading.Channels;

/// <summary>Pipelines. Most frames are of one level, by which their results are known.</summary>
internal static class PipelineTests
{
    private static readonly Device Device = Shared.Device;
    private static readonly ImageInfo Info = new(24, 16, Format.Gray8);
    private static readonly StatsStep Stats = new() { Region = new(0, 0, 8, 8) };
    private static readonly TimeSpan ForEver = Timeout.InfiniteTimeSpan;

    public static void AJobInEachForm()
    {
        using var folder = new Folder();
        byte[] part = Noise.Bytes(64), other = Noise.Bytes(64, seed: 2);
        byte[][] scenes = [[.. other, .. part], [.. other, .. other], [.. part, .. part]];
        string name = $"pärt #1, 🔩{(OperatingSystem.IsWindows() ? "" : "\"\\")}.png";
        using (var pattern = Device.Upload<byte>(part, new(8, 8, Format.Gray8)))
        {
            pattern.Write(folder[name]);
        }
        string Job(string pattern) => $$"""
            steps: [{op: crop, region: [0, 8, 8, 1]}, {name: my part, op: find, from: input, pattern: '{{pattern}}'}]
            checks: [{value: my part.count, min: 1, max: 1}, {value: my part.score, min: 0.9}]
            """;
        File.WriteAllText(folder["job.yaml"], Job(name));
        var find = new FindStep { Name = "my part", From = "input", Pattern = folder[name] };
        var options = new PipelineOptions { Pictures = true };

        using var opened = Device.OpenPipeline(folder["job.yaml"], options);
        using var parsed = Device.ParsePipeline(Job(folder[name]), options);
        using var typed = Device.NewPipeline([new CropStep { Region = new(0, 8, 8, 1) }, find],
            [new("my part.count") { Min = 1, Max = 1 }, new("my part.score") { Min = 0.9 }], options);
        foreach (var pipeline in new[] { opened, parsed, typed })
        {
            That(scenes.All(scene => pipeline.TrySubmit<byte>(scene, new(8, 16, Format.Gray8))));
            pipeline.Finish();
            var results = pipeline.Results().ToArray();
            Same(results.Select(r => (r.Index, r.Passed, string.Join(" & ", r.Failed))),
                [(0, true, ""), (1, false, "my part.count & my part.score"), (2, false, "my part.count")]);
            Same(results.Select(r => string.Join(" ", r.Rows(find).Select(match => match.Y).Order())), ["8", "", "0 8"]);
            foreach (var (result, scene) in results.Zip(scenes))
            {
                using var picture = result.Picture!;
                Same(picture.ToArray<byte>(), scene[64..72]);
            }
            Fails(ErrorKind.Invalid, "only my part", () => results[0].Rows<MatchRow>("find"));
            Fails(ErrorKind.Mismatch, "MatchRow", () => results[0].Rows<StatsRow>("my part"));
        }
    }

    public static void SubmittingAndFetching()
    {
        using var pipeline = Open(depth: 2);
        using var frame = Device.Upload<byte>(Shot(2), Info);
        Equal((pipeline.Fetch(), pipeline.Ended, pipeline.Depth), (null, false, 2));
        That(pipeline.TrySubmit<byte>(Shot(1), Info) && pipeline.TrySubmit(frame, TimeSpan.FromSeconds(0.25)));
        Equal((pipeline.TrySubmit<byte>(Shot(9), Info), pipeline.Pending), (false, 2));

        var waiting = Task.Run(() => pipeline.TrySubmit<byte>(Shot(3), Info, wait: ForEver));
        Equal(Level(pipeline.Fetch(ForEver)!), 1);
        That(waiting.Result);
        pipeline.Finish();
        Fails(ErrorKind.Invalid, "finished", () => pipeline.TrySubmit(frame));
        Same(pipeline.Results().Select(r => (Level(r), r.Time.TotalSeconds, r.Picture)), [(2, 0.25, null), (3, 0, null)]);
        Equal((pipeline.Fetch(ForEver), pipeline.Ended), (null, true));

        using var again = pipeline.Copy();
        That(again.TrySubmit(frame));
        Equal(again.Fetch(TimeSpan.MaxValue)!.Index, 0);
    }

    public static void RunsKeepTheOrderThoughTheFrameIsReused() => EachWay(run =>
    {
        Same(run(Camera(Enumerable.Range(0, 100)), default).Select(r => ((int)r.Index, Level(r))), Enumerable.Range(0, 100).Select(i => (i, i)));
        Same(run([], default), []);
    });

    public static void FramesOverlapByTheDepth()
    {
        using var pipeline = Open(depth: 3);
        using var ahead = new ManualResetEventSlim();
        int asked = 0;
        var levels = Enumerable.Range(0, 20).Select(level =>
        {
            if (Interlocked.Increment(ref asked) == 5)
            {
                ahead.Set();
            }
            return level;
        });
        foreach (var result in pipeline.RunAsync(Later(Camera(levels))).ToBlockingEnumerable())
        {
            That(ahead.Wait(30_000));
            That(asked <= result.Index + 5); // this one, three in flight, and one that waits for room
        }
    }

    public static void LeavingEarlyStopsTheProducer() => EachWay(run =>
        Same(run(Camera(Enumerable.Range(0, int.MaxValue)), default).Take(3).Select(Level), [0, 1, 2]));

    public static void CancellingARun() => EachWay(run =>
    {
        using var cancel = new CancellationTokenSource();
        using var results = run(Camera(Enumerable.Range(0, int.MaxValue)), cancel.Token).GetEnumerator();
        That(results.MoveNext());
        cancel.Cancel();
        Throws<OperationCanceledException>(() => results.MoveNext());
    });

    public static void EarlierResultsComeBeforeAFailure() => EachWay(run =>
    {
        using var small = Device.NewFrame(2, 2, Format.Gray8);
        List<int> levels = [];
        void Take(IEnumerable<Frame> frames) => levels.AddRange(run(frames, default).Select(Level));

        Throws<IOException>(() => Take(Camera(Enumerable.Range(0, 9).Select(i => i < 5 ? i : throw new IOException()))));
        var failure = Throws<PixlaneException>(() => Take(Camera([5, 6, 7]).Append(small).Concat(Camera([8, 9]))));
        Same(levels, [0, 1, 2, 3, 4, 5, 6, 7]);
        That(failure.Message.Contains("frame 3: step stats"));
    });

    public static void AResultDoesNotWaitForTheNextFrame() => Task.Run(async () =>
    {
        using var pipeline = Open(depth: 4);
        using var frame = Device.Upload<byte>(Shot(7), Info);
        var camera = Channel.CreateUnbounded<Frame>();
        await camera.Writer.WriteAsync(frame);
        await foreach (var result in pipeline.RunAsync(camera.Reader.ReadAllAsync()))
        {
            Equal(Level(result), 7);
            break; // which must also end the wait for the camera
        }
    }).GetAwaiter().GetResult();

    public static void ACancelledWaitLosesNoResult()
    {
        using var pipeline = Open(depth: 4);
        using var cancel = new CancellationTokenSource();
        var waiting = pipeline.ResultsAsync().WithCancellation(cancel.Token).GetAsyncEnumerator().MoveNextAsync().GetAwaiter();
        That(!waiting.IsCompleted);
        cancel.Cancel();
        using var done = new ManualResetEventSlim();
        waiting.OnCompleted(done.Set);
        done.Wait();
        Throws<OperationCanceledException>(() => waiting.GetResult());

        pipeline.TrySubmit<byte>(Shot(5), Info);
        pipeline.Finish();
        Throws<OperationCanceledException>(() => pipeline.Results(cancel.Token).First());
        Same(pipeline.ResultsAsync().ToBlockingEnumerable().Select(Level), [5]);
    }

    public static void DisposingEndsAWait()
    {
        var pipeline = Open(depth: 4);
        var waiting = pipeline.ResultsAsync().GetAsyncEnumerator().MoveNextAsync().AsTask();
        pipeline.Dispose();
        Throws<ObjectDisposedException>(() => waiting.GetAwaiter().GetResult());
    }

    public static void BadJobs()
    {
        Fails(ErrorKind.Invalid, "did you mean region", () => Device.ParsePipeline("steps: [{op: stats, regoin: [0, 0, 1, 1]}]"));
        Fails(ErrorKind.Invalid, "did you mean", () => Device.NewPipeline([Stats], [new("stats.meen") { Min = 1 }]));
        Fails(ErrorKind.Invalid, "depth", () => Open(depth: 0));
        Fails(ErrorKind.File, "absent", () => Device.OpenPipeline("absent.yaml"));
    }

    private static Pipeline Open(int depth) => Device.NewPipeline([Stats], options: new() { Depth = depth });

    /// <summary>Tests Run and RunAsync, with and without frames that overlap.</summary>
    private static void EachWay(Action<Func<IEnumerable<Frame>, CancellationToken, IEnumerable<Result>>> test)
    {
        foreach (int depth in new[] { 1, 3 })
        {
            using var pipeline = Open(depth);
            test(pipeline.Run);
            test((frames, cancel) => pipeline.RunAsync(Later(frames), cancel).ToBlockingEnumerable());
        }
    }

    private static byte[] Shot(int level) => Enumerable.Repeat((byte)level, Info.Width * Info.Height).ToArray();

    private static int Level(Result result) => (int)result.Rows(Stats).Single().Mean;

    /// <summary>Yields one frame again and again. A run that does not stop it leaves that frame open.</summary>
    private static IEnumerable<Frame> Camera(IEnumerable<int> levels)
    {
        using var frame = Device.NewFrame(Info.Width, Info.Height, Info.Format);
        foreach (int level in levels)
        {
            frame.Upload<byte>(Shot(level), Info);
            yield return frame;
        }
    }

    private static async IAsyncEnumerable<Frame> Later(IEnumerable<Frame> frames)
    {
        foreach (var frame in frames)
        {
            await Task.Yield();
            yield return frame;
        }
    }
}
