using System.Runtime.InteropServices;

internal static class FrameTests
{
    public static void EveryFormatGoesUpAndDown()
    {
        var device = Shared.Device;
        foreach (var format in Enum.GetValues<Format>().Where(f => !$"{f}".EndsWith('S')))
        {
            string name = format.ToString(), layout = name.TrimEnd("123568F".ToCharArray());
            int size = (layout == "Gray" ? 1 : layout.Length) * int.Parse(name[layout.Length..].TrimEnd('F')) / 8;
            byte[] pixels = Noise.Bytes(7 * 5 * size);
            using var frame = device.Upload<byte>(pixels, new(7, 5, format));
            Equal(frame.ToString(), $"7x5 {name}");
            Same(frame.ToArray<byte>(), pixels);
        }
        using var signed = device.Upload<short>([-300, 7], new(2, 1, Format.Gray16S));
        Same(signed.ToArray<float>(), [-300, 7]);
    }

    public static void StridesMayBePaddedOrNegative()
    {
        var device = Shared.Device;
        using var frame = device.Upload<ushort>([1, 2, 9, 3, 4], new(2, 2, Format.Gray16) { Stride = -6, WhiteLevel = 4095 });
        Equal(frame.WhiteLevel, 4095);
        Same<ushort>(frame.ToArray<ushort>(), [3, 4, 1, 2]);
        Span<ushort> padded = [7, 7, 7, 7, 7, 7];
        frame.Download(padded, stride: 8);
        Same<ushort>(padded.ToArray(), [3, 4, 7, 7, 1, 2]);
    }

    public static void ElementsMustSuitTheFormat()
    {
        var device = Shared.Device;
        using var frame = device.Upload<uint>([0x04030201], new(1, 1, Format.Bgra8));
        Same(frame.Sums(), [3, 2, 1, 4]);
        Fails(ErrorKind.Mismatch, "Single cannot hold Bgra8", () => frame.ToArray<float>());
        Fails(ErrorKind.Mismatch, "use one of UInt16", () => device.Upload<short>([1], new(1, 1, Format.Gray16)));
        Fails(ErrorKind.Mismatch, "use one of Single", () => device.Upload<int>([1], new(1, 1, Format.Gray32F)));
    }

    public static void RegionsShareAndCopiesDoNot()
    {
        var device = Shared.Device;
        using var frame = device.NewFrame(3, 2, Format.Gray8);
        using var patch = device.Upload<byte>([5, 6], new(2, 1, Format.Gray8));
        using var region = frame.Region(1, 1, 2, 1);
        region.CopyFrom(patch);
        patch.Upload<byte>([0, 0], new(2, 1, Format.Gray8));
        Equal((region.X, region.Y, region.Width, region.Height), (1, 1, 2, 1));
        Same<byte>(frame.ToArray<byte>(), [0, 0, 0, 0, 5, 6]);
    }

    public static unsafe void TheCpuWrapsAndLendsMemory()
    {
        using var cpu = Device.Open("cpu");
        byte* memory = stackalloc byte[] { 1, 2, 0, 3, 4 };
        using var frame = cpu.Wrap((nint)memory, 5, new(2, 2, Format.Gray8) { Stride = 3 });
        using (var loan = frame.Borrow())
        {
            Equal((loan.Pixels, loan.Stride, loan.Context, loan.Stream), ((nint)memory, 3, 0, 0));
            Marshal.WriteByte(loan.Pixels, 3, 30);
        }
        Same(frame.Sums(), [37]);
    }

    public static void Files()
    {
        var device = Shared.Device;
        string folder = Directory.CreateTempSubdirectory().FullName;
        try
        {
            File.WriteAllText(Path.Combine(folder, "två.pgm"), "P2 2 1 255 1 2\nP2 2 1 255 3 4\n");
            using var frame = device.Read(Path.Combine(folder, "två.pgm"), page: 1);
            frame.Write(Path.Combine(folder, "sidå.raw"));
            Same<byte>(File.ReadAllBytes(Path.Combine(folder, "sidå.raw")), [3, 4]);
            Fails(ErrorKind.File, "ingenstäns.png", () => device.Read(Path.Combine(folder, "ingenstäns.png")));
        }
        finally
        {
            Directory.Delete(folder, recursive: true);
        }
    }

    public static void ADeviceDescribesItself()
    {
        using var cpu = Device.Open("cpu", new() { Kernels = "portable", Threads = 1 });
        Equal((cpu.Name, cpu.Kernels, cpu.Fallback), ("cpu", "portable", null));
        using var chosen = Device.Open("auto");
        That(chosen.Fallback is null ? chosen.Model == Device.Gpus()[0] : chosen.Name == "cpu");
    }

    public static void MistakesHaveTheirKindAndLeaveTheDeviceUsable()
    {
        var device = Shared.Device;
        using var other = Device.Open("cpu");
        using var frame = device.Upload<byte>([1, 2, 3, 4], new(2, 2, Format.Gray8));
        using var foreign = other.NewFrame(2, 2, Format.Gray8);
        using var pattern = device.NewPattern(frame);
        Fails(ErrorKind.Invalid, "tpu", () => Device.Open("tpu"));
        Fails(ErrorKind.Unavailable, "", () => Device.Open("cuda:99"));
        Fails(ErrorKind.TooLarge, "2097152", () => device.NewFrame(1 << 21, 1, Format.Gray8));
        Fails(ErrorKind.Invalid, "format", () => device.NewFrame(1, 1, default));
        Fails(ErrorKind.ShortBuffer, "needs 4", () => frame.Download<byte>(new byte[3]));
        Fails(ErrorKind.Invalid, "strides count bytes", () => frame.Download<byte>(new byte[4], stride: 1));
        Fails(ErrorKind.BadPointer, "null", () => device.Pin(0, 4096));
        Fails(ErrorKind.Mismatch, "device", () => frame.CopyFrom(foreign));
        Fails(ErrorKind.Mismatch, "device", () => device.NewPattern(foreign));
        Fails(ErrorKind.Invalid, "bins", () => frame.Histogram(0));
        Fails(ErrorKind.Invalid, "MaxMatches", () => pattern.Find(frame, new() { MaxMatches = 0 }));
        Equal(Throws<ArgumentNullException>(() => frame.CopyFrom(null!)).ParamName, "source");
        Throws<ArgumentException>(() => device.Read("a.png\0b"));
        Same(frame.Sums(), [10]);
    }
}
