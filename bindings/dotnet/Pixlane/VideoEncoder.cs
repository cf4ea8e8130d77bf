using static Pixlane.Native;
using static Pixlane.Status;

namespace Pixlane;

/// <summary>Says how to encode. The defaults are good for frames from files.</summary>
public sealed record EncoderOptions
{
    /// <summary>
    /// "nvenc" (a GPU's video chip), "cuda" (its cores), "x264" (which needs ffmpeg on the PATH), or "auto", the default,
    /// for the first that works.
    /// </summary>
    public string? Encoder { get; init; }

    /// <summary>"high", or "baseline", which plays everywhere and is the default for a stream that names "cuda".</summary>
    public string? Profile { get; init; }

    /// <summary>"small", or "fast", which spends less time and more bits.</summary>
    public string? Preset { get; init; }

    /// <summary>The usual rate, over which the bit rate is spread. The default is 30.</summary>
    public double? Fps { get; init; }

    /// <summary>From 1, the best, to 51. The default is 20.</summary>
    public int? Quality { get; init; }

    /// <summary>Bits a second, in the place of <see cref="Quality"/>.</summary>
    public int? BitRate { get; init; }

    /// <summary>The most frames from one keyframe to the next. The default is two seconds' worth.</summary>
    public int? KeyInterval { get; init; }

    /// <summary>Drops and counts the frames that there is no time for, so that the caller never waits.</summary>
    public bool Live { get; init; }

    /// <summary>
    /// How long a live frame may wait before a newer one takes its place. The default is 0.4 s. If it is given, a slow
    /// <see cref="VideoEncoder.Fetch"/> drops frames too.
    /// </summary>
    public TimeSpan? MaxDelay { get; init; }

    internal Handle ToHandle() => Handle.Options(("encoder", Encoder), ("fps", Fps), ("quality", Quality),
        ("bit_rate", BitRate), ("key_interval", KeyInterval), ("live", Live), ("max_delay", MaxDelay?.TotalSeconds),
        ("profile", Profile), ("preset", Preset));
}

/// <summary>One frame of H.264 in Annex B form, with the time that it was given. Decoding can start at a key.</summary>
public sealed record Packet(byte[] Data, TimeSpan Time, bool Key);

/// <summary>Turns frames into H.264 in the background. Disposing of it finishes it too, but drops any failure.</summary>
public sealed unsafe class VideoEncoder : Resource
{
    internal VideoEncoder(ulong value, Device device) : base(value, device) => Name = Property("name");

    /// <summary>"nvenc", "cuda" or "x264".</summary>
    public string Name { get; }

    /// <summary>The number of live frames that there was no time for.</summary>
    public long Dropped => (long)Number("dropped");

    /// <summary>What a user might not expect, such as why "auto" took this encoder.</summary>
    public IReadOnlyList<string> Notes => Lines("notes");

    /// <summary>
    /// Adds a frame of any format, shown from <paramref name="time"/>. One of another size is cropped or padded. It
    /// never waits for a fetch: while 32 MiB of packets are unfetched, it fails with <see cref="ErrorKind.TooLarge"/>.
    /// </summary>
    public void Encode(Frame frame, TimeSpan time)
    {
        using var self = Use();
        using var from = Use(frame);
        Check(pxl_encode(self, from, time.TotalSeconds));
    }

    /// <summary>Makes a keyframe of a stream's next frame, for a viewer that has just joined or has lost packets.</summary>
    public void RequestKey()
    {
        using var self = Use();
        Check(pxl_encoder_request_key(self));
    }

    /// <summary>Changes a stream's bits a second, in the place of any quality, from the next frame.</summary>
    public void SetBitRate(int bitRate)
    {
        using var self = Use();
        Check(pxl_encoder_set_bit_rate(self, bitRate));
    }

    /// <summary>
    /// Takes the oldest packet. It is null if none comes within <paramref name="wait"/>, or at once if a finished
    /// stream has no more.
    /// </summary>
    public Packet? Fetch(TimeSpan wait = default)
    {
        using var self = Use();
        // A packet that does not fit stays, and gives its size.
        for (Span<byte> data = stackalloc byte[16384]; ;)
        {
            fixed (byte* start = data)
            {
                int status = pxl_encoder_fetch(
                    self, wait.TotalSeconds, (nint)start, data.Length, out long size, out double time, out int key);
                if (status % PXL_KINDS != PXL_SHORT_BUFFER)
                {
                    Check(status);
                    return size == 0 ? null : new Packet(data[..(int)size].ToArray(), Seconds(time), key != 0);
                }
                data = new byte[size];
            }
        }
    }

    /// <summary>
    /// Encodes the remaining frames, completes any file, and throws any failure. The last packets can then be fetched.
    /// </summary>
    public void Finish()
    {
        using var self = Use();
        Check(pxl_encoder_finish(self));
    }
}
