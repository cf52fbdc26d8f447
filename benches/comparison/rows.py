"""The tables of the sorts of rows and of equal segments, and those that top-k shares with them."""

from collections.abc import Iterator, Mapping, Sequence

from .contest import Summary, Work, summaries
from .measurement import Measurement, fastest
from .table import MISSING, Row, markdown, microseconds, ratio, times

WORK_HEADER = ["work", "keys", "rows", "length"]


def render(results: Sequence[Measurement]) -> list[str]:
    sorts = {work: each for work, each in summaries(results).items() if work.operation in ("sort", "argsort")}
    lengths = ["work", "keys", "length", "ns a row", "next power of two", "ns a row", "ratio"]
    segments = ["length", "rows µs", "segments µs", "ratio", "copies"]
    return [
        *against_peers("Sorting rows", sorts),
        markdown("Sorting rows of other lengths", lengths, against_powers_of_two(sorts)),
        markdown("Segments of one length", segments, against_rows(results)),
    ]


def against_peers(title: str, works: Mapping[Work, Summary]) -> list[str]:
    """A table with a line for each kind of work, and one with a line for each input."""
    summary = [*WORK_HEADER, "µs", "strongest peer", "µs", "uniform", "real data", "geometric mean", "worst", "on"]
    inputs = [*WORK_HEADER, "data", "µs", "best call", "µs", "best kernel", "µs", "ratio"]
    return [markdown(title, summary, summary_lines(works)), markdown(f"{title}, by data", inputs, input_lines(works))]


def cells(work: Work) -> Row:
    return [work.operation, work.key_type, f"{work.rows:,}", f"{work.row_len:,}"]


def summary_lines(works: Mapping[Work, Summary]) -> Iterator[Row]:
    for work, summary in works.items():
        ours, peer, speedups = summary.plain.ours, summary.plain.strongest, summary.speedups
        yield [
            *(*cells(work), microseconds(ours), peer.name if peer else MISSING, microseconds(peer)),
            *map(times, summary.figures.values()),
            min(speedups, key=speedups.__getitem__, default=MISSING),
        ]


def input_lines(works: Mapping[Work, Summary]) -> Iterator[Row]:
    for work, summary in works.items():
        for contest in summary.contests:
            row = [*cells(work), contest.ours.data, microseconds(contest.ours)]
            for peer in fastest(contest.peers, "call"), fastest(contest.peers, "kernel"):
                row += [peer.name if peer else MISSING, microseconds(peer)]
            yield [*row, times(contest.speedup)]


def against_powers_of_two(works: Mapping[Work, Summary]) -> Iterator[Row]:
    """For each other length: wavekit's time a row, over that at the next power of two."""
    # The largest batch of a length comes last, and so is the one that is kept.
    per_row = {work[:3]: summary.plain.ours.seconds_per_row * 1e9 for work, summary in works.items()}
    for (operation, key_type, row_len), time in per_row.items():
        power = 1 << (row_len - 1).bit_length()
        if power != row_len and (other := per_row.get((operation, key_type, power))):
            lengths = [f"{row_len:,}", f"{time:,.3f}", f"{power:,}", f"{other:,.3f}"]
            yield [operation, key_type, *lengths, times(time / other)]


def against_rows(results: Sequence[Measurement]) -> Iterator[Row]:
    """The time of equal segments over that of the same rows, and over that of a copy."""
    copy = fastest((result for result in results if result.operation == "copy"), "ours")
    rows = {result.row_len: result for result in results if result.operation == "as rows"}
    for row_len, segments in sorted((r.row_len, r) for r in results if r.operation == "as segments"):
        same = rows.get(row_len)
        yield [f"{row_len:,}", microseconds(same), microseconds(segments), ratio(segments, same), ratio(segments, copy)]
