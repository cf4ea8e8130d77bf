using System.Buffers;
using System.Runtime.CompilerServices;

/// <summary>Memory stays where it is for as long as anything uses it, and no longer.</summary>
internal static class LifetimeTests
{
    private static readonly ImageInfo Info = new(64, 64, Format.Gray8);

    public static void DisposingOfAnOwnerEndsWhatItOwns()
    {
        using var device = Device.Open();
        using var frame = device.NewFrame(4, 4, Format.Gray8);
        using var region = frame.Region(0, 0, 2, 2);
        using var other = device.NewFrame(4, 4, Format.Gray8);
        frame.Dispose();
        Equal(Throws<ObjectDisposedException>(() => frame.Sums()).ObjectName, "Pixlane.Frame");
        Throws<ObjectDisposedException>(() => region.Sums());
        device.Dispose();
        Throws<ObjectDisposedException>(() => other.Sums());
    }

    public static void AnObjectKeepsItsOwnersUntilItIsCollected()
    {
        long before = LiveHandles();
        Frame?[] held = [null];
        Apart(() => held[0] = Device.Open().Upload<byte>([1, 2, 3], new(3, 1, Format.Gray8)).Region(1, 0, 2, 1));
        Collect();
        Apart(() => Same(held[0]!.Sums(), [5]));
        held[0] = null;
        Collect();
        Equal(LiveHandles(), before);
    }

    public static void APinHoldsItsMemory()
    {
        var device = Shared.Device;
        var memory = new Counted();
        using (device.Pin(memory.Memory))
        {
            Throws<PixlaneException>(() => device.Pin(memory.Memory[9..]));
            Equal(memory.Pins, 1);
        }
        Equal(memory.Pins, 0);
        Apart(() => device.Pin(memory.Memory));
        Collect();
        Equal(memory.Pins, 0);
    }

    public static void AJobHoldsItsMemory()
    {
        var device = Shared.Device;
        using var flatField = AddOne(device);
        Counted dst = new(), src = new();
        Job Submit(ImageInfo info) => flatField.Submit<byte, byte>(dst.Memory, Info, src.Memory, info);

        var job = Submit(Info);
        Equal((dst.Pins, src.Pins), (1, 1));
        job.Wait();
        Equal((dst.Pins, src.Pins, dst.GetSpan()[^1]), (0, 0, 1));
        Throws<ObjectDisposedException>(job.Wait);

        Fails(ErrorKind.ShortBuffer, "src", () => Submit(Info with { Stride = 65 }).Wait());
        Fails(ErrorKind.Mismatch, "64x63", () => Submit(Info with { Height = 63 }).Wait());
        Apart(() => Submit(Info));
        Collect();
        Equal((dst.Pins, src.Pins), (0, 0));
    }

    public static void JobsOnManagedArraysSurviveCollections()
    {
        var device = Shared.Device;
        using var flatField = AddOne(device);
        var results = new byte[64 * 4096];
        using var pin = device.Pin<byte>(results);
        var jobs = Enumerable.Range(0, 64).Select(i => flatField.Submit<byte, byte>(
            results.AsMemory(i * 4096, 4096), Info, Enumerable.Repeat((byte)i, 4096).ToArray(), Info)).ToList();
        Collect();
        jobs.ForEach(job => job.Wait());
        Same(results, Enumerable.Range(0, results.Length).Select(i => (byte)(i / 4096 + 1)));
    }

    internal static FlatField AddOne(Device device)
    {
        using var calibration = new Calibration(new() { Offset = 1 });
        return device.NewFlatField(calibration);
    }

    // Leaves no reference behind on the caller's stack.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Apart(Action action) => action();

    private sealed unsafe class Counted : MemoryManager<byte>
    {
        private readonly byte[] bytes = GC.AllocateArray<byte>(4096, pinned: true);

        public int Pins { get; private set; }

        public override Span<byte> GetSpan() => bytes;

        public override MemoryHandle Pin(int index)
        {
            Pins++;
            return new MemoryHandle(Unsafe.AsPointer(ref bytes[index]), pinnable: this);
        }

        public override void Unpin() => Pins--;

        protected override void Dispose(bool disposing)
        {
        }
    }
}
