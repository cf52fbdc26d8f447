"""Markdown tables, and their cells."""

from collections.abc import Iterable

from .measurement import Measurement

MISSING = "-"

Row = list[str]


def microseconds(result: Measurement | None) -> str:
    return f"{result.seconds * 1e6:,.1f}" if result else MISSING


def times(factor: float | None) -> str:
    return MISSING if factor is None else f"{factor:.2f}\N{MULTIPLICATION SIGN}"


def ratio(first: Measurement | None, second: Measurement | None) -> str:
    """The first time over the second."""
    return times(first.seconds / second.seconds if first and second else None)


def markdown(title: str, header: Row, rows: Iterable[Row]) -> str:
    """A titled table that also lines up as plain text, or nothing if there are no rows."""
    body = list(rows)
    if not body:
        return ""
    widths = [max(2, *map(len, column)) for column in zip(header, *body, strict=True)]
    rule = ["-" * (width - 1) + ":" for width in widths]
    lines = ("| " + " | ".join(map(str.rjust, row, widths)) + " |" for row in [header, rule, *body])
    return "\n".join([f"## {title}", "", *lines])
