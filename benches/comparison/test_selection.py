"""The arithmetic of the top-k tables."""

import unittest

from . import selection
from .measurement import Kind, Measurement


def result(operation: str, kind: Kind, name: str, micros: float, size: int = 2**19) -> Measurement:
    return Measurement(operation, 1, 131_072, size, kind, name, micros * 1e-6, "card")


RESULTS = [
    result("top-50 f32", "ours", "wavekit", 10),
    result("top-50 f32", "call", "torch.topk", 150),
    result("top-50 f32", "call", "DeviceTopK", 8),
    result("top-50 equal", "ours", "wavekit", 12),
    result("top-50 nested", "ours", "wavekit", 25),
    result("top-50 bf16", "ours", "wavekit", 99),
    result("read", "kernel", "slow", 5),
    result("read", "kernel", "fast", 4),
    result("read", "kernel", "of less", 1, size=16),
]


class SelectionTest(unittest.TestCase):
    def test_a_shape_meets_its_own_peers_and_the_fastest_read_of_its_size(self) -> None:
        expected = ["1", "131,072", "50", "10.0", "4.0", "2.50", "150.0", "15.00", "DeviceTopK", "8.0", "0.80"]
        self.assertEqual(list(selection.against_peers(RESULTS, "f32")), [expected])

    def test_the_slowest_hard_input_is_shown(self) -> None:
        expected = ["1", "131,072", "50", "10.0", "nested", "25.0", "2.50"]
        self.assertEqual(list(selection.against_random(RESULTS)), [expected])
