using System.Reflection;
using System.Runtime.InteropServices;

namespace Pixlane;

internal static partial class Native
{
    static Native() => NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, Resolve);

    // The runtime's own search, which zero asks for, looks beside the program and then on the system's path.
    // PIXLANE_LIBRARY comes between the two.
    private static nint Resolve(string name, Assembly assembly, DllImportSearchPath? path)
    {
        string file = OperatingSystem.IsWindows() ? "pixlane.dll" : "libpixlane.so";
        string packaged = AppContext.GetData("NATIVE_DLL_SEARCH_DIRECTORIES") as string ?? "";
        bool beside = packaged.Split(Path.PathSeparator, StringSplitOptions.RemoveEmptyEntries)
            .Append(AppContext.BaseDirectory)
            .Any(folder => File.Exists(Path.Combine(folder, file)));
        string? chosen = Environment.GetEnvironmentVariable("PIXLANE_LIBRARY");
        return beside || string.IsNullOrEmpty(chosen) ? 0 : NativeLibrary.Load(chosen);
    }
}
