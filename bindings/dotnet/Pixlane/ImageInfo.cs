using static Pixlane.Native;

namespace Pixlane;

/// <summary>
/// Describes the pixels in a buffer of the caller's. The buffer starts at the image's lowest address, and its elements
/// are bytes, samples, or whole colour pixels. The row stored last needs no padding, and padding is never written.
/// </summary>
/// <param name="Width">The width in pixels.</param>
/// <param name="Height">The height in pixels.</param>
/// <param name="Format">The format of the pixels.</param>
public readonly record struct ImageInfo(int Width, int Height, Format Format)
{
    /// <summary>
    /// The distance in bytes from a row to the one below it, which is negative if the top row is stored last.
    /// The default, 0, stands for rows with no padding.
    /// </summary>
    public long Stride { get; init; }

    /// <summary>
    /// The level at which samples saturate, such as 4095 for 12 bits held in 16. The default is the type's maximum.
    /// </summary>
    public double WhiteLevel { get; init; }

    internal long Step => Stride != 0 ? Stride : (long)Width * Samples * Sample.Size;

    internal int Samples => ((int)Format / PXL_GRAY * PXL_GRAY) switch
    {
        PXL_GRAY => 1,
        PXL_RGB or PXL_BGR => 3,
        _ => 4,
    };

    internal (Type Type, int Size) Sample => ((int)Format % PXL_GRAY) switch
    {
        PXL_U16 => (typeof(ushort), 2),
        PXL_F32 => (typeof(float), 4),
        PXL_I16 => (typeof(short), 2),
        _ => (typeof(byte), 1),
    };

    /// <summary>Returns the size in bytes of a buffer, unless its elements would be misread as these pixels.</summary>
    internal unsafe long Bytes<T>(int length) where T : unmanaged
    {
        bool wholePixels = Samples > 1 && sizeof(T) == Samples * Sample.Size
            && typeof(T) != typeof(float) && typeof(T) != typeof(double);
        if (typeof(T) != typeof(byte) && typeof(T) != Sample.Type && !wholePixels)
        {
            throw new PixlaneException(
                ErrorKind.Mismatch, $"a buffer of {typeof(T).Name} cannot hold {Format}: use one of {Sample.Type.Name}");
        }
        return (long)length * sizeof(T);
    }
}
