using System.Reflection;
using System.Text.RegularExpressions;

/// <summary>The P/Invoke layer agrees with pixlane.h.</summary>
internal static class HeaderTests
{
    private static readonly string Header = Regex.Replace(
        new StreamReader(Assembly.GetExecutingAssembly().GetManifestResourceStream("pixlane.h")!).ReadToEnd(),
        @"/\*.*?\*/", "", RegexOptions.Singleline);

    public static void EveryFunctionIsDeclared()
    {
        var declared = Regex.Matches(Header, @"(\w+) +(pxl_\w+)\(([^)]*)\);").Select(function =>
        {
            var types = function.Groups[3].Value.Split(',').Select(p => Regex.Replace(p.Trim(), @"const |\w+$", "").Trim());
            return $"{function.Groups[1]} {function.Groups[2]}({string.Join(", ", types)})";
        });
        var imported = typeof(Native).GetMethods().Where(m => m.Attributes.HasFlag(MethodAttributes.PinvokeImpl))
            .Select(m => $"{InC(m.ReturnType)} {m.Name}({string.Join(", ", m.GetParameters().Select(p => InC(p.ParameterType)))})");
        Agree(declared, imported);
    }

    public static void EveryConstantIsDeclared() => Agree(
        Regex.Matches(Header, @"#define (PXL_\w+) +(\d+)").Select(m => $"{m.Groups[1]} {m.Groups[2]}"),
        typeof(Native).GetFields().Where(f => f.FieldType == typeof(int)).Select(f => $"{f.Name} {f.GetValue(null)}"));

    private static void Agree(IEnumerable<string> header, IEnumerable<string> ours)
    {
        Same(header.Except(ours), []);
        Same(ours.Except(header), []);
    }

    private static string InC(Type type) => type.HasElementType
        ? (InC(type.GetElementType()!) + " *").Replace("* *", "**")
        : type.Name switch
        {
            nameof(Byte) => "char",
            nameof(Int32) => "int",
            nameof(Int64) => "long long",
            nameof(UInt64) => "pxl_handle",
            nameof(Double) => "double",
            nameof(IntPtr) => "void *",
            var other => other,
        };
}
