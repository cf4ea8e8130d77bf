using System.Buffers;
using System.Runtime.InteropServices;
using static Pixlane.Native;

namespace Pixlane;

/// <summary>One of the library's handles, with the managed memory that must stay put while it is open.</summary>
internal sealed class Handle : SafeHandle
{
    private readonly MemoryHandle[] pinned;
    private int disposed;

    public Handle(ulong value, params MemoryHandle[] pinned) : base(0, ownsHandle: true)
    {
        this.pinned = pinned;
        SetHandle((nint)value);
    }

    /// <summary>Is kept from being collected, which would close this handle too.</summary>
    public Handle? Owner { get; init; }

    public override bool IsInvalid => handle == 0;

    /// <summary>Makes a set of the options that are not null.</summary>
    public static Handle Options(params (string Name, object? Value)[] values)
    {
        Status.Check(pxl_options_create(out ulong set));
        var options = new Handle(set);
        try
        {
            foreach (var (name, value) in values)
            {
                Status.Check(value switch
                {
                    null => PXL_OK,
                    string text => pxl_options_set_text(set, Encode(name), Encode(text)),
                    _ => pxl_options_set_number(set, Encode(name), Convert.ToDouble(value, null)),
                });
            }
            return options;
        }
        catch
        {
            options.Dispose();
            throw;
        }
    }

    /// <summary>Lets a token stop the calls that are given this set of options.</summary>
    public CancellationTokenRegistration CancelWith(CancellationToken cancel) =>
        cancel.UnsafeRegister(static options => _ = pxl_cancel((Handle)options!), this);

    /// <summary>For a handle that a <c>using</c> in the calling method owns. Any other needs a lease.</summary>
    public static implicit operator ulong(Handle owned) => (ulong)owned.handle;

    // The library can close an object that is in use, so only the memory waits for the last lease.
    protected override void Dispose(bool disposing)
    {
        if (Interlocked.Exchange(ref disposed, 1) == 0)
        {
            // This fails, harmlessly, if the object has gone with its owner.
            _ = pxl_close(this);
            base.Dispose(disposing);
        }
    }

    protected override bool ReleaseHandle()
    {
        foreach (var memory in pinned)
        {
            memory.Dispose();
        }
        return true;
    }
}

/// <summary>Keeps a handle from the finaliser during a call, and its memory in place even if it is disposed of.</summary>
internal readonly ref struct Lease
{
    private readonly Handle? handle;

    public Lease(Handle handle)
    {
        bool added = false;
        handle.DangerousAddRef(ref added);
        this.handle = handle;
    }

    public static implicit operator ulong(Lease lease) => lease.handle is null ? 0UL : lease.handle;

    public void Dispose() => handle?.DangerousRelease();
}
