using static Pixlane.Native;

namespace Pixlane;

/// <summary>The kinds of failure. Later versions may add more.</summary>
public enum ErrorKind
{
    /// <summary>An argument that makes no sense by itself.</summary>
    Invalid = PXL_INVALID,
    /// <summary>Two things that do not go together, by size, format or device.</summary>
    Mismatch = PXL_MISMATCH,
    /// <summary>A size past one of the limits.</summary>
    TooLarge = PXL_TOO_LARGE,
    /// <summary>Memory that is null, unreadable or unwritable, or on a GPU where the host's is wanted.</summary>
    BadPointer = PXL_BAD_POINTER,
    /// <summary>A buffer too small for its image.</summary>
    ShortBuffer = PXL_SHORT_BUFFER,
    /// <summary>A device, screen or encoder that this machine does not have.</summary>
    Unavailable = PXL_UNAVAILABLE,
    /// <summary>A device with no room left. It stays usable.</summary>
    OutOfMemory = PXL_OUT_OF_MEMORY,
    /// <summary>A fault after which nothing on the device works. Dispose of it.</summary>
    DeviceLost = PXL_DEVICE_LOST,
    /// <summary>Another failure of the CUDA driver, or of a texture's.</summary>
    Driver = PXL_DRIVER,
    /// <summary>A file that cannot be read or written.</summary>
    File = PXL_FILE,
    /// <summary>A bug in pixlane.</summary>
    Internal = PXL_INTERNAL,
}

/// <summary>
/// A failure of pixlane. The use of something that has been disposed of, by itself or with its owner, is an
/// <see cref="ObjectDisposedException"/> instead.
/// </summary>
public sealed class PixlaneException : Exception
{
    internal PixlaneException(ErrorKind kind, string message, int cudaCode = 0) : base(message)
    {
        Kind = kind;
        CudaCode = cudaCode;
    }

    /// <summary>The kind of failure.</summary>
    public ErrorKind Kind { get; }

    /// <summary>The CUresult behind the failure, or 0 if the driver had no part in it.</summary>
    public int CudaCode { get; }
}

internal static class Status
{
    public static void Check(int status)
    {
        if (status == PXL_OK)
        {
            return;
        }
        string message = Text(buffer => pxl_error_text(status, buffer, buffer.Length));
        if (status % PXL_KINDS == PXL_CLOSED)
        {
            throw new ObjectDisposedException(null, message);
        }
        Check(pxl_error_cuda(status, out int code));
        throw new PixlaneException((ErrorKind)(status % PXL_KINDS), message, code);
    }

    public static string Text(Func<byte[], int> fill)
    {
        var buffer = new byte[4096];
        Check(fill(buffer));
        return Decode(buffer);
    }
}
