using static Pixlane.Native;

namespace Pixlane;

/// <summary>
/// A pixel's samples, named by their order in memory, and their type. Signed samples exist in host memory only: they
/// become floats on their way to a device.
/// </summary>
public enum Format
{
    /// <summary>Grey, as <c>byte</c>.</summary>
    Gray8 = PXL_GRAY + PXL_U8,
    /// <summary>Grey, as <c>ushort</c>.</summary>
    Gray16 = PXL_GRAY + PXL_U16,
    /// <summary>Grey, as <c>float</c>.</summary>
    Gray32F = PXL_GRAY + PXL_F32,
    /// <summary>Grey, as <c>short</c>.</summary>
    Gray16S = PXL_GRAY + PXL_I16,
    /// <summary>Red, green, blue, as <c>byte</c>.</summary>
    Rgb8 = PXL_RGB + PXL_U8,
    /// <summary>Red, green, blue, as <c>ushort</c>.</summary>
    Rgb16 = PXL_RGB + PXL_U16,
    /// <summary>Red, green, blue, as <c>float</c>.</summary>
    Rgb32F = PXL_RGB + PXL_F32,
    /// <summary>Red, green, blue, as <c>short</c>.</summary>
    Rgb16S = PXL_RGB + PXL_I16,
    /// <summary>Blue, green, red, as <c>byte</c>.</summary>
    Bgr8 = PXL_BGR + PXL_U8,
    /// <summary>Blue, green, red, as <c>ushort</c>.</summary>
    Bgr16 = PXL_BGR + PXL_U16,
    /// <summary>Blue, green, red, as <c>float</c>.</summary>
    Bgr32F = PXL_BGR + PXL_F32,
    /// <summary>Blue, green, red, as <c>short</c>.</summary>
    Bgr16S = PXL_BGR + PXL_I16,
    /// <summary>Red, green, blue, alpha, as <c>byte</c>.</summary>
    Rgba8 = PXL_RGBA + PXL_U8,
    /// <summary>Red, green, blue, alpha, as <c>ushort</c>.</summary>
    Rgba16 = PXL_RGBA + PXL_U16,
    /// <summary>Red, green, blue, alpha, as <c>float</c>.</summary>
    Rgba32F = PXL_RGBA + PXL_F32,
    /// <summary>Red, green, blue, alpha, as <c>short</c>.</summary>
    Rgba16S = PXL_RGBA + PXL_I16,
    /// <summary>Blue, green, red, alpha, as <c>byte</c>.</summary>
    Bgra8 = PXL_BGRA + PXL_U8,
    /// <summary>Blue, green, red, alpha, as <c>ushort</c>.</summary>
    Bgra16 = PXL_BGRA + PXL_U16,
    /// <summary>Blue, green, red, alpha, as <c>float</c>.</summary>
    Bgra32F = PXL_BGRA + PXL_F32,
    /// <summary>Blue, green, red, alpha, as <c>short</c>.</summary>
    Bgra16S = PXL_BGRA + PXL_I16,
    /// <summary>Red, green, blue, unused, as <c>byte</c>.</summary>
    Rgbx8 = PXL_RGBX + PXL_U8,
    /// <summary>Red, green, blue, unused, as <c>ushort</c>.</summary>
    Rgbx16 = PXL_RGBX + PXL_U16,
    /// <summary>Red, green, blue, unused, as <c>float</c>.</summary>
    Rgbx32F = PXL_RGBX + PXL_F32,
    /// <summary>Red, green, blue, unused, as <c>short</c>.</summary>
    Rgbx16S = PXL_RGBX + PXL_I16,
    /// <summary>Blue, green, red, unused, as <c>byte</c>.</summary>
    Bgrx8 = PXL_BGRX + PXL_U8,
    /// <summary>Blue, green, red, unused, as <c>ushort</c>.</summary>
    Bgrx16 = PXL_BGRX + PXL_U16,
    /// <summary>Blue, green, red, unused, as <c>float</c>.</summary>
    Bgrx32F = PXL_BGRX + PXL_F32,
    /// <summary>Blue, green, red, unused, as <c>short</c>.</summary>
    Bgrx16S = PXL_BGRX + PXL_I16,
}
