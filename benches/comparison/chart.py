"""A bar chart of wavekit's speed over that of the fastest peer, for a few kinds of work."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from .measurement import Measurement
from .table import fastest


class Work(NamedTuple):
    """What a bar is called, and the operation and row length that it shows."""

    label: str
    operation: str
    row_len: int


WORK = (
    Work("Sort segments of 1 to 2,048 f32", "array sort f32 segments 1 to 2048", 2**26),
    Work("Top 32 of rows of 1,024 f32", "top-32 f32", 1024),
    Work("Argsort rows of 4,096 f32", "argsort", 4096),
    Work("Sort rows of 1,024 f32", "sort", 1024),
    Work("Sort 2^28 u32", "array sort u32", 2**28),
    Work("Select half of 2^28 u32", "array select u32", 2**28),
    Work("Scan 2^28 f32", "array scan f32", 2**28),
    Work("Sort 2^28 pairs of u32", "array sort u32 pairs", 2**28),
    Work("Sum 2^28 f32", "array reduce f32", 2**28),
)

WIDTH, LEFT, TOP, ROW = 780, 260, 48, 28
LONGEST_BAR = 460


def speedup(results: Sequence[Measurement], work: Work) -> float:
    """The time of the fastest peer, be it a call or a custom kernel, over wavekit's."""
    same = [result for result in results if (result.operation, result.row_len) == (work.operation, work.row_len)]
    ours, peers = fastest(same, "ours"), [result.seconds for result in same if result.kind != "ours"]
    if not ours or not peers:
        raise LookupError(f"the results lack wavekit or a peer for: {work.label}")
    return min(peers) / ours.seconds


def render(results: Sequence[Measurement], bars: Sequence[Work] = WORK) -> str:
    ratios = [speedup(results, work) for work in bars]
    unit, bottom = LONGEST_BAR / max(1.0, *ratios), TOP + ROW * len(bars)
    card = escape(next(result.platform for result in results if result.kind == "ours").partition(",")[0])
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}" font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 26, f"Speed against the fastest peer, on one {card}", 'font-weight="bold"'),
    ]
    for row, (work, ratio) in enumerate(zip(bars, ratios, strict=True)):
        y, colour = TOP + ROW * row, "#2a6fb0" if ratio >= 1 else "#999999"
        lines += [
            text(LEFT - 10, y + 15, escape(work.label), 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{ratio * unit:.1f}" height="20" fill="{colour}"/>',
            text(LEFT + max(ratio, 1) * unit + 6, y + 15, f"{ratio:.2f}&#215;"),
        ]
    even = LEFT + unit
    lines += [
        f'<path d="M{even:.1f} {TOP - 6}V{bottom}" stroke="black" stroke-dasharray="3"/>',
        text(even, bottom + 16, "as fast", 'text-anchor="middle"'),
        "</svg>",
    ]
    return "\n".join(lines)


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" font-size="14" {style}>{content}</text>'
