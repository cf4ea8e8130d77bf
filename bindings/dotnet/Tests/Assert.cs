using System.Runtime.CompilerServices;

internal sealed class SkipException(string reason) : Exception(reason);

internal static class Assert
{
    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new Exception($"not true: {what}");
        }
    }

    public static void Equal<T>(T got, T want, [CallerArgumentExpression(nameof(got))] string what = "") =>
        That(Equals(got, want), $"{what} is {want} (it is {got})");

    public static void Near(double got, double want, double tolerance) =>
        That(Math.Abs(got - want) <= tolerance, $"{got} is within {tolerance} of {want}");

    public static void Same<T>(IEnumerable<T> got, IEnumerable<T> want) =>
        That(got.SequenceEqual(want), $"[{string.Join(", ", got.Take(40))}] is [{string.Join(", ", want.Take(40))}]");

    public static T Throws<T>(Action mistake) where T : Exception
    {
        try
        {
            mistake();
        }
        catch (T expected)
        {
            return expected;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(ErrorKind kind, string words, Action mistake)
    {
        var failure = Throws<PixlaneException>(mistake);
        That(failure.Kind == kind && failure.Message.Contains(words), $"{failure.Kind} ({failure.Message}) is {kind} ({words})");
    }

    public static long LiveHandles()
    {
        Status.Check(Native.pxl_live_count(out long count));
        return count;
    }

    /// <summary>Finalises what is unreachable, and moves what is not pinned.</summary>
    public static void Collect()
    {
        for (int i = 0; i < 2; i++)
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
            GC.WaitForPendingFinalizers();
        }
    }
}
