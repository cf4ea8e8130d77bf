using static Pixlane.Native;
using static Pixlane.Status;

namespace Pixlane;

/// <summary>A way to score a part of a frame against a pattern. The first three give OpenCV's scores, for a binary mask.</summary>
public enum Method
{
    /// <summary>TM_CCOEFF_NORMED, from −1 to 1. It ignores brightness and contrast.</summary>
    Zncc,
    /// <summary>TM_CCORR_NORMED, from −1 to 1. It ignores contrast.</summary>
    Ncc,
    /// <summary>TM_SQDIFF, the sum of squared differences, where lower is better.</summary>
    SqDiff,
    /// <summary>
    /// Compares the directions of edges, so shadows and neighbours matter little. The score is about the share of the
    /// pattern's edges that are seen. It implies the pyramid search.
    /// </summary>
    Edges,
}

/// <summary>Says whether a part may be light where the pattern is dark.</summary>
public enum Polarity
{
    /// <summary>It is light where the pattern is.</summary>
    Same,
    /// <summary>It is light where the pattern is dark.</summary>
    Reversed,
    /// <summary>The whole of it may be either way.</summary>
    Any,
}

/// <summary>A way to look for a pattern.</summary>
public enum Search
{
    /// <summary>Scores every position of the pattern as it is.</summary>
    Exact,
    /// <summary>
    /// Goes from coarse to fine, and can turn and scale the pattern. It scores by <see cref="Method.Zncc"/> or
    /// <see cref="Method.Edges"/>, and makes no score map.
    /// </summary>
    Pyramid,
}

/// <summary>Says which pixels of a pattern count, and how they are compared.</summary>
public sealed record PatternOptions
{
    /// <summary>
    /// Has the pattern's size. A pixel counts where the mask is not black and is at least half opaque. Without a mask,
    /// it counts where the pattern is at least half opaque.
    /// </summary>
    public Frame? Mask { get; init; }

    /// <summary>The default is <see cref="Method.Zncc"/>.</summary>
    public Method Method { get; init; }

    /// <summary>Compares luma even if the pattern and the frame are both in colour, which is faster.</summary>
    public bool Gray { get; init; }

    /// <summary>
    /// How far a part may be turned, in degrees counter-clockwise as seen on screen: (-180, 180) is any way.
    /// </summary>
    public (double Min, double Max)? Angle { get; init; }

    /// <summary>How large a part may be, from 0.1 to 10 times the pattern.</summary>
    public (double Min, double Max)? Scale { get; init; }

    /// <summary>The default is the pyramid search with angles, scales or edges, and the exact one without.</summary>
    public Search? Search { get; init; }

    /// <summary>Others than <see cref="Polarity.Same"/> need <see cref="Method.Zncc"/> or <see cref="Method.Edges"/>.</summary>
    public Polarity Polarity { get; init; }

    /// <summary>Makes the mask by separating the part from a plain background, in the place of <see cref="Mask"/>.</summary>
    public bool AutoMask { get; init; }
}

/// <summary>Says which positions count as matches.</summary>
public sealed record FindOptions
{
    /// <summary>
    /// The worst score that counts. The default is 0.8, except that <see cref="Method.SqDiff"/> gives only the best.
    /// </summary>
    public double? Threshold { get; init; }

    /// <summary>How much of a better match's area a match may cover, from 0 to 1. The default is 0.25.</summary>
    public double? MaxOverlap { get; init; }

    /// <summary>How many are returned at most. The default is 100.</summary>
    public int MaxMatches { get; init; } = 100;

    /// <summary>
    /// How much of the pattern must lie in the frame, from 0.1 to 1. The default is 0.9, but the exact search needs all.
    /// </summary>
    public double? MinVisible { get; init; }

    /// <summary>The least <see cref="Match.Contrast"/> that counts. The default is 0.</summary>
    public double? MinContrast { get; init; }
}

/// <summary>A place where a pattern was found.</summary>
public readonly record struct Match
{
    /// <summary>The column of the pattern's top-left pixel, were it neither turned nor scaled.</summary>
    public int X { get; init; }

    /// <summary>The row of that pixel.</summary>
    public int Y { get; init; }

    /// <summary>The column of its centre, to a fraction of a pixel.</summary>
    public double CX { get; init; }

    /// <summary>The row of its centre, to a fraction of a pixel.</summary>
    public double CY { get; init; }

    /// <summary>In degrees, counter-clockwise as seen on screen. The exact search gives 0.</summary>
    public float Angle { get; init; }

    /// <summary>Its size as a multiple of the pattern's. The exact search gives 1.</summary>
    public float Scale { get; init; }

    /// <summary>The score by the pattern's method.</summary>
    public float Score { get; init; }

    /// <summary>The share of the pattern that lies in the frame.</summary>
    public float Visible { get; init; }

    /// <summary>The part's contrast, as a share of the pattern's.</summary>
    public float Contrast { get; init; }

    /// <summary>The pattern's width, times <see cref="Scale"/>.</summary>
    public float Width { get; init; }

    /// <summary>The pattern's height, times <see cref="Scale"/>.</summary>
    public float Height { get; init; }

    /// <summary>
    /// Whether the best fit lies outside the angles, scales or positions that were searched. The pose is then no measurement.
    /// </summary>
    public bool AtLimit { get; init; }

    private (int, int, double, double, float, float, float) PoseAndScore => (X, Y, CX, CY, Angle, Scale, Score);

    /// <summary>Two matches are equal if their places, angles, scales and scores are.</summary>
    public bool Equals(Match other) => PoseAndScore.Equals(other.PoseAndScore);

    /// <inheritdoc/>
    public override int GetHashCode() => PoseAndScore.GetHashCode();
}

/// <summary>Something to look for in frames, kept on a device.</summary>
public sealed class Pattern : Resource
{
    internal Pattern(ulong value, Device device) : base(value, device) =>
        (Width, Height) = ((int)Number("width"), (int)Number("height"));

    /// <summary>The width in pixels.</summary>
    public int Width { get; }

    /// <summary>The height in pixels.</summary>
    public int Height { get; }

    /// <summary>In which way the pattern can be mistaken for itself, as one that repeats can. It is empty if it cannot.</summary>
    public IReadOnlyList<string> Notes => Lines("notes");

    /// <summary>Returns the places that score no worse than those around them, best first.</summary>
    public Match[] Find(Frame src, FindOptions? options = null) => Find(src, options, out _);

    /// <summary>Also says whether <see cref="FindOptions.MaxMatches"/> cut the list.</summary>
    public Match[] Find(Frame src, FindOptions? options, out bool more) => Find(src, options, out more, CancellationToken.None);

    /// <summary>Also stops within about 0.2 s of a cancellation.</summary>
    public Match[] Find(Frame src, FindOptions? options, CancellationToken cancel) => Find(src, options, out _, cancel);

    /// <summary>Says whether the list was cut, and stops within about 0.2 s of a cancellation.</summary>
    public Match[] Find(Frame src, FindOptions? options, out bool more, CancellationToken cancel)
    {
        using var self = Use();
        using var from = Use(src);
        options ??= new();
        if (options.MaxMatches < 1)
        {
            throw new PixlaneException(ErrorKind.Invalid, $"MaxMatches is {options.MaxMatches}, and must be at least 1");
        }
        using var limits = Handle.Options(("threshold", options.Threshold), ("max_overlap", options.MaxOverlap),
            ("min_visible", options.MinVisible), ("min_contrast", options.MinContrast));
        using var watch = limits.CancelWith(cancel);
        int rows = Math.Min(Math.Min(options.MaxMatches, src.Width * src.Height), Array.MaxLength / PXL_MATCH_COLUMNS);
        var table = GC.AllocateUninitializedArray<double>(rows * PXL_MATCH_COLUMNS);
        CheckUnlessCancelled(pxl_find(self, from, limits, table, table.Length, PXL_MATCH_COLUMNS, out int count, out int cut), cancel);
        more = cut != 0;
        return table.Chunk(PXL_MATCH_COLUMNS).Take(count).Select(row => new Match
        {
            X = (int)row[PXL_MATCH_X],
            Y = (int)row[PXL_MATCH_Y],
            CX = row[PXL_MATCH_CX],
            CY = row[PXL_MATCH_CY],
            Angle = (float)row[PXL_MATCH_ANGLE],
            Scale = (float)row[PXL_MATCH_SCALE],
            Score = (float)row[PXL_MATCH_SCORE],
            Visible = (float)row[PXL_MATCH_VISIBLE],
            Contrast = (float)row[PXL_MATCH_CONTRAST],
            Width = (float)row[PXL_MATCH_WIDTH],
            Height = (float)row[PXL_MATCH_HEIGHT],
            AtLimit = row[PXL_MATCH_AT_LIMIT] != 0,
        }).ToArray();
    }

    /// <summary>
    /// Fills <paramref name="dst"/> with the score of each position of the pattern's top-left pixel. For a source of
    /// W×H and a pattern of w×h, it is a <see cref="Format.Gray32F"/> frame of (W−w+1) × (H−h+1). Only the exact
    /// search makes one.
    /// </summary>
    public void Scores(Frame dst, Frame src) => Scores(dst, src, CancellationToken.None);

    /// <summary>Also stops within about 0.2 s of a cancellation, which may leave <paramref name="dst"/> partly written.</summary>
    public void Scores(Frame dst, Frame src, CancellationToken cancel)
    {
        using var self = Use();
        using var to = Use(dst);
        using var from = Use(src);
        using var options = Handle.Options();
        using var watch = options.CancelWith(cancel);
        CheckUnlessCancelled(pxl_scores_with(self, to, from, options), cancel);
    }
}
