"""Run with `python3 -m unittest` in benches/."""

import unittest
from collections.abc import Iterable

from . import arrays, rows
from .contest import summaries
from .measurement import Kind, Measurement
from .table import Row


def result(
    kind: Kind, name: str, micros: float, data: str = "uniform", operation: str = "argsort", row_len: int = 128
) -> Measurement:
    return Measurement(operation, 1000, row_len, 1000, kind, name, micros * 1e-6, "a <GPU>", data and f"f32 {data}")


def lines(table: Iterable[Row]) -> list[str]:
    return ["|".join(row).replace("\N{MULTIPLICATION SIGN}", "x") for row in table]


SORTS = [
    result("ours", "wavekit", 40, "zipf"),
    result("call", "call", 20, "zipf"),
    result("kernel", "kernel", 30, "zipf"),
    result("ours", "wavekit", 10),
    result("call", "slow call", 90),
    result("call", "call", 50),
    result("kernel", "kernel", 40),
    result("ours", "wavekit", 10, "logits"),
    result("kernel", "kernel", 40, "logits"),
    result("ours", "wavekit", 20, "similarity"),
    result("kernel", "kernel", 40, "similarity"),
    result("ours", "wavekit", 99, "one-nan"),
    result("kernel", "of other work", 1, operation="sort"),
    result("kernel", "of another shape", 1, row_len=64),
]


class RowsTest(unittest.TestCase):
    def test_each_input_meets_its_own_strongest_peer(self) -> None:
        table = lines(rows.input_lines(summaries(SORTS)))
        self.assertEqual(table[0], "argsort|f32|1,000|128|zipf|40.0|call|20.0|kernel|30.0|0.50x")
        self.assertEqual(table[1], "argsort|f32|1,000|128|uniform|10.0|call|50.0|kernel|40.0|4.00x")
        self.assertEqual(table[4], "argsort|f32|1,000|128|one-nan|99.0|-|-|-|-|-")

    def test_the_summary_has_the_geometric_mean_and_the_loss(self) -> None:
        expected = "argsort|f32|1,000|128|10.0|kernel|40.0|4.00x|2.00x|2.00x|0.50x|zipf"
        self.assertEqual(lines(rows.summary_lines(summaries(SORTS))), [expected])

    def test_other_lengths_are_compared_by_the_row(self) -> None:
        results = [*SORTS, result("ours", "wavekit", 11, row_len=100), result("ours", "wavekit", 10, row_len=257)]
        expected = "argsort|f32|100|11.000|128|10.000|1.10x"
        self.assertEqual(lines(rows.against_powers_of_two(summaries(results))), [expected])

    def test_segments_meet_the_same_rows_and_a_copy(self) -> None:
        times = {"copy": 5, "as rows": 10, "as segments": 15}
        results = [result("ours", "wavekit", micros, operation=name) for name, micros in times.items()]
        self.assertEqual(lines(rows.against_rows(results)), ["128|10.0|15.0|1.50x|3.00x"])

    def test_an_array_is_a_share_of_the_fastest_copy(self) -> None:
        results = [result("call", "memcpy", micros, "", "copy") for micros in (8, 5)]
        results += [result("ours", "wavekit", 10, "", "array scan"), result("call", "peer", 9, "", "array scan")]
        self.assertRegex(lines(arrays.against_peers(results))[0], r"^scan\|.*\|50%\|peer\|9.0\|0.90x$")

    def test_tables_without_rows_are_left_out(self) -> None:
        self.assertFalse(any(rows.render([])))
