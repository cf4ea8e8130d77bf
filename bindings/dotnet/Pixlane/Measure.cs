using static Pixlane.Native;
using static Pixlane.Status;

namespace Pixlane;

/// <summary>The colours of a mosaic's top-left 2×2 pixels, row by row.</summary>
public enum Bayer
{
    /// <summary>Red, green; green, blue.</summary>
    Rggb,
    /// <summary>Blue, green; green, red.</summary>
    Bggr,
    /// <summary>Green, red; blue, green.</summary>
    Grbg,
    /// <summary>Green, blue; red, green.</summary>
    Gbrg,
}

/// <summary>One channel of a frame. Samples that are not finite are left out; if none is left, the mean is NaN.</summary>
public sealed record Stats
{
    /// <summary>"gray", "r", "g", "b" or "a".</summary>
    public string Channel { get; init; } = "";

    /// <summary>The sum, which is exact for integer frames.</summary>
    public double Sum { get; init; }

    /// <summary>The mean.</summary>
    public double Mean { get; init; }

    /// <summary>The smallest sample.</summary>
    public double Min { get; init; }

    /// <summary>The largest sample.</summary>
    public double Max { get; init; }

    /// <summary>The population's standard deviation.</summary>
    public double StdDev { get; init; }

    /// <summary>The number of samples at or above the white level.</summary>
    public long Saturated { get; init; }

    /// <summary>The number of samples that are infinite or NaN.</summary>
    public long NonFinite { get; init; }
}

/// <summary>Counts in bins that divide a range equally. A bin holds its lower edge, and the last one both.</summary>
public sealed class Histogram
{
    internal Histogram(double min, double max, long[][] counts) => (Min, Max, Counts) = (min, max, counts);

    /// <summary>The lower edge of the first bin.</summary>
    public double Min { get; }

    /// <summary>The upper edge of the last bin.</summary>
    public double Max { get; }

    /// <summary>The bins of each channel, in the order of <see cref="Frame.Sums"/>.</summary>
    public IReadOnlyList<long[]> Counts { get; }
}

public sealed partial class Frame
{
    private const int MaxChannels = 4, MaxBins = 65536;

    /// <summary>
    /// Returns the sum of each channel: grey, or red, green, blue and any alpha, whatever their order in memory.
    /// </summary>
    public double[] Sums()
    {
        using var self = Use();
        var sums = new double[MaxChannels];
        Check(pxl_sums(self, sums, sums.Length, out int channels));
        return sums[..channels];
    }

    /// <summary>Describes each channel, in the order of <see cref="Sums"/>.</summary>
    public Stats[] Stats()
    {
        using var self = Use();
        var table = new double[MaxChannels * PXL_STAT_COLUMNS];
        Check(pxl_stats(self, table, table.Length, PXL_STAT_COLUMNS, out int channels));
        return table.Chunk(PXL_STAT_COLUMNS).Take(channels).Select((row, channel) => new Stats
        {
            Channel = channels == 1 ? "gray" : "rgba".Substring(channel, 1),
            Sum = row[PXL_STAT_SUM],
            Mean = row[PXL_STAT_MEAN],
            Min = row[PXL_STAT_MIN],
            Max = row[PXL_STAT_MAX],
            StdDev = row[PXL_STAT_STDDEV],
            Saturated = (long)row[PXL_STAT_SATURATED],
            NonFinite = (long)row[PXL_STAT_NON_FINITE],
        }).ToArray();
    }

    /// <summary>
    /// Counts each channel's samples in up to 65536 bins. Give both ends of the range, or neither for one that holds
    /// every finite sample: for integers, 0 to one more than the white level or any higher sample; for floats, the
    /// smallest sample to the largest.
    /// </summary>
    public Histogram Histogram(int bins = 256, double? min = null, double? max = null)
    {
        using var self = Use();
        using var range = Handle.Options(("min", min), ("max", max));
        // The library refuses a number of bins that is out of range.
        var counts = new long[MaxChannels * Math.Clamp(bins, 1, MaxBins)];
        Check(pxl_histogram(
            self, bins, range, counts, counts.Length, out int channels, out double low, out double high));
        return new Histogram(low, high, counts.Chunk(bins).Take(channels).ToArray());
    }

    /// <summary>
    /// White-balances <paramref name="src"/> into <paramref name="dst"/>, which may be the same frame, on the premise
    /// that the scene is grey on average.
    /// </summary>
    /// <returns>
    /// The gains of red, green and blue, or of a mosaic's top-left 2×2 pixels row by row. A grey frame that is no
    /// mosaic is copied, and has none.
    /// </returns>
    public static double[] Balance(Frame dst, Frame src, Bayer? bayer = null)
    {
        using var to = Use(dst);
        using var from = Use(src);
        using var options = Handle.Options(("bayer", bayer?.ToString().ToUpperInvariant()));
        var gains = new double[MaxChannels];
        Check(pxl_balance(to, from, options, gains, gains.Length, out int count));
        return gains[..count];
    }
}
