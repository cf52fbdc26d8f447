"""Sets each of wavekit's results against the strongest peer on the same input, and sums up over the data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from .measurement import Measurement, fastest

# src/input.rs has these names.
REAL_DATA = ("similarity", "logits")
HARD_PREFIX = "hard-"


class Work(NamedTuple):
    """An operation on a type and a shape, whatever the data."""

    operation: str
    key_type: str
    row_len: int
    rows: int

    @classmethod
    def of(cls, result: Measurement) -> "Work":
        return cls(result.operation, result.key_type, result.row_len, result.rows)


@dataclass(frozen=True)
class Contest:
    """wavekit and its peers on one input."""

    ours: Measurement
    peers: Sequence[Measurement]

    @property
    def strongest(self) -> Measurement | None:
        return fastest(self.peers)

    @property
    def speedup(self) -> float | None:
        """The strongest peer's time over wavekit's."""
        return self.strongest.seconds / self.ours.seconds if self.strongest else None


@dataclass(frozen=True)
class Summary:
    """The contests of one kind of work, on each kind of data."""

    contests: Sequence[Contest]

    @property
    def plain(self) -> Contest:
        """The contest on uniform keys if there was one, and otherwise the first."""
        return next((contest for contest in self.contests if contest.ours.data == "uniform"), self.contests[0])

    @property
    def speedups(self) -> dict[str, float]:
        """By the name of the data, where a peer ran."""
        return {contest.ours.data: contest.speedup for contest in self.contests if contest.speedup}

    @property
    def figures(self) -> dict[str, float | None]:
        """The speed-ups that stand for the work. That of real data is the lesser of the two files'."""
        speedups = self.speedups
        return {
            "uniform": speedups.get("uniform"),
            "real data": min((speedups[data] for data in REAL_DATA if data in speedups), default=None),
            "geometric mean": geometric_mean(speedups.values()) if speedups else None,
            "worst": min(speedups.values(), default=None),
        }


def summaries(results: Sequence[Measurement]) -> dict[Work, Summary]:
    """All of wavekit's work, in order. Its top-k meets the same peers whether it is in order or not."""
    peers = defaultdict(list)
    for result in results:
        if result.kind != "ours":
            peers[Work.of(result), result.data].append(result)

    contests = defaultdict(list)
    for ours in results:
        if ours.kind == "ours" and not ours.data.startswith(HARD_PREFIX):
            work = Work.of(ours)
            theirs = work._replace(operation=work.operation.removesuffix(" unordered"))
            contests[work].append(Contest(ours, peers[theirs, ours.data]))
    return {work: Summary(contests[work]) for work in sorted(contests)}
