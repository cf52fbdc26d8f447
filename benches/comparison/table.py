"""Turns the measurements of one run into Markdown tables."""

from collections.abc import Iterable, Sequence

from .measurement import Kind, Measurement

MISSING = "-"

Row = list[str]


def render(results: Sequence[Measurement]) -> str:
    """A table of the copies, then the tables of each other operation."""
    copies = [result for result in results if result.operation == "copy"]
    copy_bandwidth = max((copy.bandwidth for copy in copies), default=None)

    rows = [[copy.platform, microseconds(copy), f"{copy.bandwidth / 1e9:,.0f}"] for copy in copies]
    tables = [markdown("copy", ["platform", "us", "GB/s"], rows)]
    for operation in sorted({result.operation for result in results} - {"copy"}):
        same = [result for result in results if result.operation == operation]
        header = ["rows", "length", "us", "of copy", "best call", "us", "ratio", "best kernel", "us", "ratio"]
        tables.append(markdown(operation, header, against_peers(same, copy_bandwidth)))
        header = ["length", "ns a row", "next power of two", "ns a row", "ratio"]
        tables.append(markdown(f"{operation}, other lengths", header, against_powers_of_two(same)))
    return "\n\n".join(filter(None, tables))


def against_peers(results: Sequence[Measurement], copy_bandwidth: float | None) -> list[Row]:
    """For each shape of one operation: our time and share of copy bandwidth, then each kind's best peer."""
    table = []
    for row_len, rows in sorted({(result.row_len, result.rows) for result in results}):
        same = [result for result in results if (result.row_len, result.rows) == (row_len, rows)]
        ours = fastest(same, "ours")
        share = f"{ours.bandwidth / copy_bandwidth:.0%}" if ours and copy_bandwidth else MISSING
        row = [f"{rows:,}", f"{row_len:,}", microseconds(ours), share]
        for peer in fastest(same, "call"), fastest(same, "kernel"):
            ratio = f"{peer.seconds / ours.seconds:.2f}x" if peer and ours else MISSING
            row += [peer.name if peer else MISSING, microseconds(peer), ratio]
        table.append(row)
    return table


def against_powers_of_two(results: Sequence[Measurement]) -> list[Row]:
    """For each other length of one operation: our time a row, over ours at the next power of two."""
    per_row = {result.row_len: result.seconds_per_row * 1e9 for result in results if result.kind == "ours"}
    table = []
    for row_len, time in sorted(per_row.items()):
        power = 1 << (row_len - 1).bit_length()
        if power != row_len and power in per_row:
            ratio = time / per_row[power]
            table.append([f"{row_len:,}", f"{time:,.3f}", f"{power:,}", f"{per_row[power]:,.3f}", f"{ratio:.2f}"])
    return table


def fastest(results: Iterable[Measurement], kind: Kind) -> Measurement | None:
    return min((result for result in results if result.kind == kind), key=lambda result: result.seconds, default=None)


def microseconds(result: Measurement | None) -> str:
    return f"{result.seconds * 1e6:,.1f}" if result else MISSING


def markdown(title: str, header: Row, rows: Sequence[Row]) -> str:
    """A titled table that also lines up as plain text, or nothing if there are no rows."""
    if not rows:
        return ""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * (width - 1) + ":" for width in widths]
    lines = ("| " + " | ".join(map(str.rjust, row, widths)) + " |" for row in [header, rule, *rows])
    return "\n".join([f"## {title}", "", *lines])
