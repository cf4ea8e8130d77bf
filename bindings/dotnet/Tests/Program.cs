// Runs every public method of the classes whose names end in Tests, or those whose names hold one of the arguments.

using System.Reflection;

Console.WriteLine($"testing on {Shared.Device.Name}");
int failures = 0;
var tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests"))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Run: method.CreateDelegate<Action>()))
    .Where(test => args.Length == 0 || args.Any(test.Name.Contains))
    .ToArray();
foreach (var (name, run) in tests)
{
    try
    {
        long before = Assert.LiveHandles();
        run();
        Assert.Equal(Assert.LiveHandles(), before, "open handles");
        Console.WriteLine($"ok   {name}");
    }
    catch (SkipException reason)
    {
        Console.WriteLine($"skip {name}: {reason.Message}");
    }
    catch (Exception failure)
    {
        failures++;
        Console.WriteLine($"FAIL {name}: {failure}");
        Assert.Collect();
    }
}
Console.WriteLine($"{failures} of {tests.Length} tests failed");
return failures > 0 || tests.Length == 0 ? 1 : 0;
