"""The tables of copies and of whole arrays: reduce, scan, radix sort, ragged sort and select."""

from collections.abc import Iterator, Sequence

from .contest import summaries
from .measurement import Measurement
from .table import MISSING, Row, markdown, microseconds, times

PREFIX = "array "


def render(results: Sequence[Measurement]) -> list[str]:
    copies = [result for result in results if result.operation == "copy"]
    speeds = ([copy.platform, microseconds(copy), f"{copy.bandwidth / 1e9:,.0f}"] for copy in copies)
    header = ["work", "rows", "length", "µs", "ps each", "of copy", "best call", "µs", "ratio"]
    return [
        markdown("Whole arrays", header, against_peers(results)),
        markdown("Copies", ["platform", "µs", "GB/s"], speeds),
    ]


def against_peers(results: Sequence[Measurement]) -> Iterator[Row]:
    copy_bandwidth = max((result.bandwidth for result in results if result.operation == "copy"), default=None)
    for contest in (each.plain for work, each in summaries(results).items() if work.operation.startswith(PREFIX)):
        ours, peer = contest.ours, contest.strongest
        yield [
            *(ours.operation.removeprefix(PREFIX), f"{ours.rows:,}", f"{ours.row_len:,}", microseconds(ours)),
            f"{ours.seconds_per_row / ours.row_len * 1e12:.2f}",
            f"{ours.bandwidth / copy_bandwidth:.0%}" if copy_bandwidth else MISSING,
            *(peer.name if peer else MISSING, microseconds(peer), times(contest.speedup)),
        ]
