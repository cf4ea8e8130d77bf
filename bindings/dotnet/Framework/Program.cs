// A .NET Framework program on the plain P/Invoke layer. Compile it together with ../Pixlane/Native.cs.

using System;
using System.Runtime.InteropServices;
using Pixlane;

internal static class Program
{
    private static void Check(int status)
    {
        if (status != Native.PXL_OK)
        {
            var text = new byte[1024];
            Native.pxl_error_text(status, text, text.Length);
            throw new InvalidOperationException(Native.Decode(text));
        }
    }

    private static void Main()
    {
        ulong device, frame;
        Check(Native.pxl_device_open(Native.Encode(""), 0, out device));
        Check(Native.pxl_frame_create(device, 2, 1, Native.PXL_BGR8, out frame));

        byte[] pixels = { 1, 2, 3, 10, 20, 30 };
        var pinned = GCHandle.Alloc(pixels, GCHandleType.Pinned);
        try
        {
            Check(Native.pxl_frame_upload(frame, pinned.AddrOfPinnedObject(), pixels.Length, 2, 1, 6, Native.PXL_BGR8, 0));
        }
        finally
        {
            pinned.Free();
        }

        var sums = new double[4];
        int channels;
        Check(Native.pxl_sums(frame, sums, sums.Length, out channels));
        Console.WriteLine("red {0}, green {1}, blue {2}", sums[0], sums[1], sums[2]);

        ulong pipeline, result;
        int ended;
        double green;
        var text = new byte[1024];
        const string job = "{steps: [{op: stats}], checks: [{value: stats.max, max: 25}]}";
        Check(Native.pxl_pipeline_create(device, Native.Encode(job), 0, out pipeline));
        Check(Native.pxl_pipeline_submit_frame(pipeline, frame, 0, 0));
        Check(Native.pxl_pipeline_fetch(pipeline, 60, out ended, out result));
        Check(Native.pxl_result_number(result, Native.Encode("stats"), 1, Native.Encode("mean"), out green));
        Check(Native.pxl_get_text(result, Native.Encode("failed"), text, text.Length));
        Console.WriteLine("green averages {0}, and {1} fails", green, Native.Decode(text));
        Check(Native.pxl_close(device));
    }
}
