// The functions and constants of pixlane.h, which documents them. This file stands alone and keeps to C# 5, so a
// .NET Framework program can take a copy of it. The process must be 64-bit.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Pixlane
{
    internal static partial class Native
    {
        public const string Library = "pixlane";

        public const int PXL_VERSION = 2;
        public const int PXL_KINDS = 100, PXL_OK = 0, PXL_INVALID = 1, PXL_MISMATCH = 2, PXL_TOO_LARGE = 3,
            PXL_BAD_HANDLE = 4, PXL_CLOSED = 5, PXL_WRONG_KIND = 6, PXL_BAD_POINTER = 7, PXL_SHORT_BUFFER = 8,
            PXL_UNAVAILABLE = 9, PXL_OUT_OF_MEMORY = 10, PXL_DEVICE_LOST = 11, PXL_DRIVER = 12, PXL_FILE = 13,
            PXL_FORKED = 14, PXL_INTERNAL = 15;
        public const int PXL_GRAY = 16, PXL_RGB = 32, PXL_BGR = 48, PXL_RGBA = 64, PXL_BGRA = 80, PXL_RGBX = 96,
            PXL_BGRX = 112;
        public const int PXL_U8 = 1, PXL_U16 = 2, PXL_F32 = 3, PXL_I16 = 4;
        public const int PXL_GRAY8 = 17, PXL_GRAY16 = 18, PXL_GRAY32F = 19, PXL_RGB8 = 33, PXL_BGR8 = 49,
            PXL_RGBA8 = 65, PXL_BGRA8 = 81, PXL_BGRX8 = 113;
        public const int PXL_FLAT = 1, PXL_DARK = 2, PXL_FLAT_DARK = 3, PXL_BAD_PIXELS = 4;
        public const int PXL_STAT_SUM = 0, PXL_STAT_MEAN = 1, PXL_STAT_MIN = 2, PXL_STAT_MAX = 3, PXL_STAT_STDDEV = 4,
            PXL_STAT_SATURATED = 5, PXL_STAT_NON_FINITE = 6, PXL_STAT_COLUMNS = 7;
        public const int PXL_MATCH_X = 0, PXL_MATCH_Y = 1, PXL_MATCH_CX = 2, PXL_MATCH_CY = 3, PXL_MATCH_SCORE = 4,
            PXL_MATCH_ANGLE = 5, PXL_MATCH_SCALE = 6, PXL_MATCH_COLUMNS = 7;

        [DllImport(Library)]
        public static extern int pxl_version(out int version);

        [DllImport(Library)]
        public static extern int pxl_error_text(int status, [Out] byte[] text, long length);

        [DllImport(Library)]
        public static extern int pxl_error_cuda(int status, out int code);

        [DllImport(Library)]
        public static extern int pxl_close(ulong handle);

        [DllImport(Library)]
        public static extern int pxl_close_all();

        [DllImport(Library)]
        public static extern int pxl_live_count(out long count);

        [DllImport(Library)]
        public static extern int pxl_get_number(ulong handle, byte[] name, out double value);

        [DllImport(Library)]
        public static extern int pxl_get_text(ulong handle, byte[] name, [Out] byte[] text, long length);

        [DllImport(Library)]
        public static extern int pxl_options_create(out ulong options);

        [DllImport(Library)]
        public static extern int pxl_options_set_number(ulong options, byte[] name, double value);

        [DllImport(Library)]
        public static extern int pxl_options_set_text(ulong options, byte[] name, byte[] value);

        [DllImport(Library)]
        public static extern int pxl_gpu_count(out int count);

        [DllImport(Library)]
        public static extern int pxl_gpu_model(int index, [Out] byte[] text, long length);

        [DllImport(Library)]
        public static extern int pxl_device_open(byte[] name, ulong options, out ulong device);

        [DllImport(Library)]
        public static extern int pxl_pin(ulong device, IntPtr memory, long length, out ulong pin);

        [DllImport(Library)]
        public static extern int pxl_frame_create(ulong device, int width, int height, int format, out ulong frame);

        [DllImport(Library)]
        public static extern int pxl_frame_upload(ulong frame, IntPtr pixels, long length, int width, int height,
            long stride, int format, double white);

        [DllImport(Library)]
        public static extern int pxl_frame_download(ulong frame, IntPtr pixels, long length, int width, int height,
            long stride, int format);

        [DllImport(Library)]
        public static extern int pxl_frame_copy(ulong dst, ulong src);

        [DllImport(Library)]
        public static extern int pxl_frame_region(ulong frame, int x, int y, int width, int height, out ulong region);

        [DllImport(Library)]
        public static extern int pxl_frame_read(ulong device, byte[] path, int page, out ulong frame);

        [DllImport(Library)]
        public static extern int pxl_page_count(byte[] path, out int count);

        [DllImport(Library)]
        public static extern int pxl_frame_write(ulong frame, byte[] path);

        [DllImport(Library)]
        public static extern int pxl_frame_wrap(ulong device, IntPtr pixels, long length, int width, int height,
            long stride, int format, double white, IntPtr stream, out ulong frame);

        [DllImport(Library)]
        public static extern int pxl_frame_borrow(ulong frame, out IntPtr pixels, out long stride, out IntPtr context,
            out IntPtr stream, out ulong loan);

        [DllImport(Library)]
        public static extern int pxl_calibration_create(ulong options, out ulong calibration);

        [DllImport(Library)]
        public static extern int pxl_calibration_add(ulong calibration, int role, ulong frame);

        [DllImport(Library)]
        public static extern int pxl_flatfield_create(ulong device, ulong calibration, out ulong flatfield);

        [DllImport(Library)]
        public static extern int pxl_correct(ulong flatfield, ulong dst, ulong src);

        [DllImport(Library)]
        public static extern int pxl_correct_host(ulong flatfield, IntPtr dst, long dstLength, int dstWidth,
            int dstHeight, long dstStride, int dstFormat, IntPtr src, long srcLength, int srcWidth, int srcHeight,
            long srcStride, int srcFormat, double white);

        [DllImport(Library)]
        public static extern int pxl_correct_submit(ulong flatfield, IntPtr dst, long dstLength, int dstWidth,
            int dstHeight, long dstStride, int dstFormat, IntPtr src, long srcLength, int srcWidth, int srcHeight,
            long srcStride, int srcFormat, double white, out ulong job);

        [DllImport(Library)]
        public static extern int pxl_wait(ulong job);

        [DllImport(Library)]
        public static extern int pxl_sums(ulong frame, [Out] double[] sums, long length, out int channels);

        [DllImport(Library)]
        public static extern int pxl_stats(ulong frame, [Out] double[] table, long length, int columns,
            out int channels);

        [DllImport(Library)]
        public static extern int pxl_histogram(ulong frame, int bins, ulong options, [Out] long[] counts, long length,
            out int channels, out double low, out double high);

        [DllImport(Library)]
        public static extern int pxl_balance(ulong dst, ulong src, ulong options, [Out] double[] gains, long length,
            out int count);

        [DllImport(Library)]
        public static extern int pxl_pattern_create(ulong frame, ulong mask, ulong options, out ulong pattern);

        [DllImport(Library)]
        public static extern int pxl_find(ulong pattern, ulong frame, ulong options, [Out] double[] table, long length,
            int columns, out int count, out int more);

        [DllImport(Library)]
        public static extern int pxl_scores(ulong pattern, ulong dst, ulong src);

        [DllImport(Library)]
        public static extern int pxl_opengl_open(ulong device, long texture, out ulong source);

        [DllImport(Library)]
        public static extern int pxl_d3d11_open(ulong device, IntPtr texture, out ulong source);

        [DllImport(Library)]
        public static extern int pxl_monitor_count(out int count);

        [DllImport(Library)]
        public static extern int pxl_monitor_info(int index, out int x, out int y, out int width, out int height,
            [Out] byte[] text, long length);

        [DllImport(Library)]
        public static extern int pxl_screen_open(ulong device, ulong options, out ulong source);

        [DllImport(Library)]
        public static extern int pxl_video_open(ulong device, byte[] path, out ulong source);

        [DllImport(Library)]
        public static extern int pxl_source_next(ulong source, out double time, out ulong frame);

        [DllImport(Library)]
        public static extern int pxl_encoder_create(ulong device, int width, int height, ulong options,
            out ulong encoder);

        [DllImport(Library)]
        public static extern int pxl_encoder_create_mp4(ulong device, byte[] path, int width, int height, ulong options,
            out ulong encoder);

        [DllImport(Library)]
        public static extern int pxl_encode(ulong encoder, ulong frame, double time);

        [DllImport(Library)]
        public static extern int pxl_encoder_fetch(ulong encoder, double wait, IntPtr data, long length, out long size,
            out double time, out int key);

        [DllImport(Library)]
        public static extern int pxl_encoder_request_key(ulong encoder);

        [DllImport(Library)]
        public static extern int pxl_encoder_finish(ulong encoder);

        /// <summary>Encodes text for a <c>const char *</c>.</summary>
        public static byte[] Encode(string text)
        {
            if (Array.IndexOf(text.ToCharArray(), '\0') >= 0)
            {
                throw new ArgumentException("The text holds a zero character.");
            }
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        /// <summary>Decodes the text that the library has put in a <c>char *</c>.</summary>
        public static string Decode(byte[] text)
        {
            return Encoding.UTF8.GetString(text, 0, Array.IndexOf(text, (byte)0));
        }
    }
}
