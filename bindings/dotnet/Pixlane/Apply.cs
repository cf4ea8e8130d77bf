using static Pixlane.Native;
using static Pixlane.Status;

namespace Pixlane;

public sealed partial class Frame
{
    /// <summary>
    /// Runs one step, and returns its picture. Each call reads the files that the step names, so for many frames use a
    /// <see cref="Pipeline"/>.
    /// </summary>
    /// <param name="step">What to do.</param>
    /// <param name="into">Takes the picture, and has its size and format. The default is a new frame.</param>
    /// <param name="note">Is told what a user might not expect, such as a list of matches that was cut.</param>
    public Frame Apply(PictureStep step, Frame? into = null, Action<string>? note = null) =>
        Run(step, into, note).Picture ?? into!;

    /// <summary>Runs one step, and returns its rows.</summary>
    public IReadOnlyList<TRow> Apply<TRow>(TableStep<TRow> step, Action<string>? note = null) =>
        Run(step, null, note).Rows(step);

    /// <summary>Runs one step, and returns its picture and its rows.</summary>
    public (Frame Picture, IReadOnlyList<TRow> Rows) Apply<TRow>(
        PictureAndTableStep<TRow> step, Frame? into = null, Action<string>? note = null)
    {
        var result = Run(step, into, note);
        return (result.Picture ?? into!, result.Rows(step));
    }

    private Result Run(JobStep step, Frame? into, Action<string>? note)
    {
        ArgumentNullException.ThrowIfNull(step);
        using var self = Use();
        using var dst = into is null ? default : Use(into);
        Check(pxl_apply(Encode(Json.Of(step)), dst, self, out ulong result));
        using var outcome = new Outcome(result, Device);
        foreach (string line in outcome.Notes)
        {
            note?.Invoke(line);
        }
        return outcome.Read();
    }
}
