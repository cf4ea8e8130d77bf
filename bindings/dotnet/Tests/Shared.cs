internal static class Shared
{
    /// <summary>Serves most tests, because opening a GPU is slow.</summary>
    public static readonly Device Device = Device.Open();
}

/// <summary>A folder that is deleted with all that it holds.</summary>
internal sealed class Folder : IDisposable
{
    private readonly DirectoryInfo root = Directory.CreateTempSubdirectory();

    public string this[string name] => Path.Combine(root.FullName, name);

    public void Dispose() => root.Delete(recursive: true);
}

internal static class Noise
{
    public static byte[] Bytes(int length, int seed = 1)
    {
        var bytes = new byte[length];
        new Random(seed).NextBytes(bytes);
        return bytes;
    }

    public static ushort[] Words(int length, int low, int high, int seed = 1)
    {
        var random = new Random(seed);
        return Enumerable.Range(0, length).Select(_ => (ushort)random.Next(low, high)).ToArray();
    }
}
