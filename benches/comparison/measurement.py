"""What every side reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# A peer is a ready-made call, or a kernel that its user has to write and tune.
Kind = Literal["ours", "call", "kernel"]


@dataclass(frozen=True)
class Measurement:
    """The median time of one implementation of one operation on one input."""

    operation: str
    rows: int
    row_len: int
    bytes_moved: int  # The least that the operation must read and write.
    kind: Kind
    name: str
    seconds: float
    platform: str
    input: str = ""  # The type of the keys and the name of the data, as in "f32 zipf", if the operation has several.

    @property
    def key_type(self) -> str:
        return self.input.partition(" ")[0]

    @property
    def data(self) -> str:
        return self.input.partition(" ")[2]

    @property
    def bandwidth(self) -> float:
        """Bytes a second."""
        return self.bytes_moved / self.seconds

    @property
    def seconds_per_row(self) -> float:
        return self.seconds / self.rows


def fastest(results: Iterable[Measurement], kind: Kind | None = None) -> Measurement | None:
    """The fastest result, of one kind if that is given."""
    of_kind = (result for result in results if kind in (None, result.kind))
    return min(of_kind, key=lambda result: result.seconds, default=None)
