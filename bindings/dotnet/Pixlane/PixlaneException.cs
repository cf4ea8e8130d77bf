using static Pixlane.Native;

namespace Pixlane;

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

    public static void CheckUnlessCancelled(int status, CancellationToken cancel)
    {
        if (status % PXL_KINDS == PXL_CANCELLED)
        {
            throw new OperationCanceledException(cancel);
        }
        Check(status);
    }

    public static string Text(Func<byte[], int> fill)
    {
        for (int size = 4096; ; size *= 16)
        {
            var buffer = new byte[size];
            Check(fill(buffer));
            // Any longer, and it may have been cut before a character of up to 4 bytes.
            if (Array.IndexOf(buffer, (byte)0) < size - 4)
            {
                return Decode(buffer);
            }
        }
    }
}
