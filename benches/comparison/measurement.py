"""What every side is asked for, and what it reports."""

from dataclasses import dataclass
from typing import Literal

# A peer is a ready-made call, or a kernel that its user has to write and tune.
Kind = Literal["ours", "call", "kernel"]

POWERS_OF_TWO = tuple(2**n for n in range(3, 14))
ROW_LENS = tuple(sorted((*POWERS_OF_TWO, 100, 257, 1023, 3000)))


@dataclass(frozen=True)
class Workload:
    """Random f32 keys, cut into rows of each length in turn."""

    distribution: str
    elements: int
    row_lens: tuple[int, ...]

    @property
    def peer_row_lens(self) -> list[int]:
        """The lengths that peers are tuned for."""
        return [row_len for row_len in self.row_lens if row_len in POWERS_OF_TWO]


@dataclass(frozen=True)
class Measurement:
    """The median time of one implementation of one operation on one shape."""

    operation: str
    rows: int
    row_len: int
    bytes_moved: int  # The least that the operation must read and write.
    kind: Kind
    name: str
    seconds: float
    platform: str

    @property
    def bandwidth(self) -> float:
        """Bytes a second."""
        return self.bytes_moved / self.seconds

    @property
    def seconds_per_row(self) -> float:
        return self.seconds / self.rows
