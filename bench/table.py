"""The benchmark's results, as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Row:
    """One comparison, in seconds. The target is the least that peer time over pixlane's time should be.

    A row may instead have a limit, which pixlane's time should be under.
    """

    work: str
    pixlane: float
    peer: str
    peer_time: float
    target: float | None
    floor: float | None = None
    limit: float | None = None

    def cells(self) -> list[str]:
        ratio = self.peer_time / self.pixlane
        target = "" if self.target is None else f"{self.target:.3g}×" + ("" if ratio >= self.target else " **missed**")
        if self.limit is not None:
            target = f"under {duration(self.limit)}" + ("" if self.pixlane < self.limit else " **missed**")
        share = "" if self.floor is None else f"{self.floor / self.pixlane:.0%}"
        return [self.work, duration(self.pixlane), self.peer, duration(self.peer_time), f"{ratio:.2f}×", target, share]


HEADER = ["work", "pixlane", "peer", "peer's time", "ratio", "target", "share of floor"]


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    value = seconds * scale
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}"


def show(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print each row as soon as it has been measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |")
    print()
