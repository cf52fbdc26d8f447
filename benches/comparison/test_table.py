"""Run with `python3 -m unittest` in benches/."""

import unittest

from . import table
from .measurement import Kind, Measurement


def argsort(kind: Kind, name: str, microseconds: float, rows: int = 1000, row_len: int = 128) -> Measurement:
    return Measurement("argsort", rows, row_len, 12 * rows * row_len, kind, name, microseconds * 1e-6, "card")


def copy(microseconds: float) -> Measurement:
    return Measurement("copy", 1, 128_000, 8 * 128_000, "call", "memcpy", microseconds * 1e-6, "card")


class TableTest(unittest.TestCase):
    def test_each_kind_of_peer_is_taken_at_its_best_on_the_same_shape(self) -> None:
        results = [
            argsort("call", "slow call", 90),
            argsort("call", "fast call", 40),
            argsort("kernel", "fast kernel", 5),
            argsort("kernel", "slow kernel", 20),
            argsort("ours", "wavekit", 10),
            argsort("kernel", "other shape", 1, row_len=64),
        ]
        self.assertEqual(
            table.against_peers(results, None),
            [
                ["1,000", "64", "-", "-", "-", "-", "-", "other shape", "1.0", "-"],
                ["1,000", "128", "10.0", "-", "fast call", "40.0", "4.00x", "fast kernel", "5.0", "0.50x"],
            ],
        )

    def test_the_share_counts_bytes_and_is_of_the_fastest_copy(self) -> None:
        # Half as many bytes again as the copy, in twice its time.
        self.assertIn(" 75% |", table.render([copy(8), copy(5), argsort("ours", "wavekit", 10)]))

    def test_other_lengths_are_compared_by_the_row(self) -> None:
        results = [
            argsort("ours", "wavekit", 10),
            argsort("kernel", "peer", 1),
            argsort("ours", "wavekit", 14.08, rows=1280, row_len=100),
            argsort("ours", "wavekit", 10, row_len=257),
        ]
        self.assertEqual(table.against_powers_of_two(results), [["100", "11.000", "128", "10.000", "1.10"]])

    def test_tables_without_rows_are_left_out(self) -> None:
        self.assertEqual(table.render([]), "")
        self.assertEqual(table.render([argsort("call", "peer", 1)]).count("## "), 1)
