using static Pixlane.Native;
using static Pixlane.Status;

namespace Pixlane;

/// <summary>Says how a calibration's frames are combined and applied.</summary>
public sealed record CalibrationOptions
{
    /// <summary>Combines frames by their median, not their mean.</summary>
    public bool Median { get; init; }

    /// <summary>Keeps the colours of a mosaic as they are.</summary>
    public Bayer? Bayer { get; init; }

    /// <summary>Is added to every result.</summary>
    public double Offset { get; init; }

    /// <summary>Scales so that the flat becomes 1.0. The results must be floats.</summary>
    public bool Transmission { get; init; }

    /// <summary>Gives each bad sample the median of its good neighbours.</summary>
    public bool Repair { get; init; }

    /// <summary>How several frames become one. The default is their mean, unless <see cref="Median"/> is set.</summary>
    public CorrectCombine? Combine { get; init; }

    /// <summary>How many standard deviations from the median a sample may lie, and not be clipped. The default is 3.</summary>
    public double? Sigma { get; init; }

    /// <summary>Brings the flats to one level before they are combined.</summary>
    public bool Normalize { get; init; }

    /// <summary>With this and a bias, a frame's dark is bias + (dark − bias) × its exposure / the dark's.</summary>
    public TimeSpan? DarkExposure { get; init; }

    /// <summary>That of the frames. The default is the dark's. See also <see cref="FlatField.For"/>.</summary>
    public TimeSpan? Exposure { get; init; }

    /// <summary>That of the flats. A scaled dark needs it, unless they have their own dark or are bias-free.</summary>
    public TimeSpan? FlatExposure { get; init; }

    /// <summary>Says that the bias has been subtracted from the dark already.</summary>
    public bool BiasFreeDark { get; init; }

    /// <summary>Says that the flat has neither bias nor dark left in it.</summary>
    public bool BiasFreeFlat { get; init; }

    /// <summary>Takes the flat as it is, so that a sample that does not respond is not bad, and gets a wild gain.</summary>
    public bool KeepDead { get; init; }

    /// <summary>Marks the samples as bad whose dark stands out by more than so many standard deviations.</summary>
    public double? HotPixels { get; init; }

    /// <summary>Gives −ln of the transmission. The results must be floats.</summary>
    public bool MinusLog { get; init; }
}

/// <summary>
/// Collects the frames for the correction (raw − dark) × gain + offset, where gain = mean(flat − dark) / (flat − dark).
/// It belongs to no device, and a frame may be reused once it has been added. See <see cref="Device.NewFlatField"/>.
/// </summary>
public sealed class Calibration : Resource
{
    /// <summary>Starts a calibration with no frames.</summary>
    public Calibration(CalibrationOptions? options = null) : base(Create(options ?? new()), null)
    {
    }

    /// <summary>Adds a frame of a uniformly lit field. Without one the gain is 1.</summary>
    public void AddFlat(Frame frame) => Add(PXL_FLAT, frame);

    /// <summary>Adds a frame taken with no light. Without one the dark is 0.</summary>
    public void AddDark(Frame frame) => Add(PXL_DARK, frame);

    /// <summary>Adds a frame of the flat's own dark, for a flat taken at another exposure.</summary>
    public void AddFlatDark(Frame frame) => Add(PXL_FLAT_DARK, frame);

    /// <summary>Adds a frame taken with no light and no exposure. Without a dark it takes that one's place.</summary>
    public void AddBias(Frame frame) => Add(PXL_BIAS, frame);

    /// <summary>Adds a frame of a second flat, from after a scan. See <see cref="FlatField.For"/>.</summary>
    public void AddFlatAfter(Frame frame) => Add(PXL_FLAT_AFTER, frame);

    /// <summary>Marks more samples as bad where a frame is not zero.</summary>
    public void SetBadPixels(Frame frame) => Add(PXL_BAD_PIXELS, frame);

    private static ulong Create(CalibrationOptions options)
    {
        using var settings = Handle.Options(
            ("median", options.Median), ("bayer", options.Bayer?.ToString().ToUpperInvariant()),
            ("offset", options.Offset), ("transmission", options.Transmission), ("repair", options.Repair),
            ("combine", options.Combine?.ToString().ToLowerInvariant()), ("sigma", options.Sigma), ("normalize", options.Normalize),
            ("dark_exposure", options.DarkExposure?.TotalSeconds), ("exposure", options.Exposure?.TotalSeconds),
            ("flat_exposure", options.FlatExposure?.TotalSeconds), ("bias_free_dark", options.BiasFreeDark),
            ("bias_free_flat", options.BiasFreeFlat), ("hot_pixels", options.HotPixels), ("minus_log", options.MinusLog),
            ("keep_dead", options.KeepDead));
        Check(pxl_calibration_create(settings, out ulong calibration));
        return calibration;
    }

    private void Add(int role, Frame frame)
    {
        using var self = Use();
        using var pixels = Use(frame);
        Check(pxl_calibration_add(self, role, pixels));
    }
}
