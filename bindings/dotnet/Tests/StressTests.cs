using System.Runtime.CompilerServices;

internal static class StressTests
{
    private const int Collections = 1500;

    /// <summary>
    /// On Linux, .NET stops threads for a collection with one signal and catches null references with another, and
    /// both Go and .NET handle signals. Where the two get in each other's way, this hangs or ends the process.
    /// </summary>
    public static void ThreadsThatCatchNullReferencesWhileAnotherCollects()
    {
        var device = Shared.Device;
        using var flatField = LifetimeTests.AddOne(device);
        using var done = new CancellationTokenSource();
        using var started = new CountdownEvent(4);
        var workers = Enumerable.Range(0, 4).Select(level => Task.Factory.StartNew(() =>
        {
            var info = new ImageInfo(32, 32, Format.Gray8);
            using var frame = device.NewFrame(32, 32, Format.Gray8);
            started.Signal();
            do
            {
                byte[] pixels = Enumerable.Repeat((byte)level, 1024).ToArray();
                flatField.CorrectImage<byte, byte>(pixels, info, pixels, info);
                frame.Upload<byte>(pixels, info);
                Same(frame.Sums(), [1024 * (level + 1)]);
                for (int i = 0; i < 10; i++)
                {
                    Throws<NullReferenceException>(() => Length(null));
                }
            }
            while (!done.IsCancellationRequested);
        }, TaskCreationOptions.LongRunning)).ToArray();

        That(started.Wait(TimeSpan.FromMinutes(1)));
        for (int i = 0; i < Collections; i++)
        {
            GC.Collect();
            Thread.Sleep(1);
        }
        done.Cancel();
        Task.WaitAll(workers);
    }

    public static void DisposingDuringCallsIsSafe()
    {
        var device = Shared.Device;
        byte[] pixels = Noise.Bytes(256 * 256);
        for (int round = 0; round < 50; round++)
        {
            var frame = device.Upload<byte>(pixels, new(256, 256, Format.Gray8));
            using var running = new ManualResetEventSlim();
            var user = Task.Run(() => Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    running.Set();
                    That(frame.ToArray<byte>().AsSpan().SequenceEqual(pixels));
                }
            }));
            running.Wait();
            frame.Dispose();
            user.Wait();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Length(string? text) => text!.Length;
}
