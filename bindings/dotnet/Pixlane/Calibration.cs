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

    /// <summary>Adds a frame of an evenly lit field. Without one the gain is 1.</summary>
    public void AddFlat(Frame frame) => Add(PXL_FLAT, frame);

    /// <summary>Adds a frame taken with no light. Without one the dark is 0.</summary>
    public void AddDark(Frame frame) => Add(PXL_DARK, frame);

    /// <summary>Adds a frame of the flat's own dark, for a flat taken at another exposure.</summary>
    public void AddFlatDark(Frame frame) => Add(PXL_FLAT_DARK, frame);

    /// <summary>Marks more samples as bad where a frame is not zero.</summary>
    public void SetBadPixels(Frame frame) => Add(PXL_BAD_PIXELS, frame);

    private static ulong Create(CalibrationOptions options)
    {
        using var settings = Handle.Options(
            ("median", options.Median), ("bayer", options.Bayer?.ToString().ToUpperInvariant()),
            ("offset", options.Offset), ("transmission", options.Transmission), ("repair", options.Repair));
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
