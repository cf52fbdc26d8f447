"""The `arrays` suite: reduce, scan, radix sort, ragged sort and select, against CUB."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from . import cub
from .measurement import Measurement
from .process import Jobs, measurements_of
from .table import MISSING, Row, fastest, markdown, microseconds

PREFIX = "array "


def cub_jobs(elements: int, folder: Path, arch: str) -> Jobs:
    flags = () if arch.startswith("gfx") else ("--extended-lambda",)
    program = cub.build_one(folder, arch, "arrays", *flags)
    return {str(program): partial(measurements_of, [program, str(elements)])}


def owns(result: Measurement) -> bool:
    return result.operation.startswith(PREFIX)


def render(results: Sequence[Measurement]) -> str:
    header = ["work", "rows", "length", "us", "ps each", "of copy", "best call", "us", "ratio"]
    return markdown("whole arrays", header, list(against_peers(results)))


def against_peers(results: Sequence[Measurement]) -> Iterator[Row]:
    copy_bandwidth = max((result.bandwidth for result in results if result.operation == "copy"), default=None)
    for ours in sorted((result for result in results if owns(result) and result.kind == "ours"), key=case_of):
        peer = fastest((result for result in results if case_of(result) == case_of(ours)), "call")
        yield [
            *(ours.operation.removeprefix(PREFIX), f"{ours.rows:,}", f"{ours.row_len:,}", microseconds(ours)),
            f"{ours.seconds_per_row / ours.row_len * 1e12:.2f}",
            f"{ours.bandwidth / copy_bandwidth:.0%}" if copy_bandwidth else MISSING,
            *((peer.name, microseconds(peer), f"{peer.seconds / ours.seconds:.2f}x") if peer else [MISSING] * 3),
        ]


def case_of(result: Measurement) -> tuple[str, int, int]:
    return result.operation, result.row_len, result.rows
