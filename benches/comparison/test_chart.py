import unittest
from xml.etree import ElementTree

from .chart import LONGEST_BAR, Work, render
from .measurement import Kind, Measurement


def result(operation: str, kind: Kind, seconds: float) -> Measurement:
    return Measurement(operation, 1, 8, 64, kind, kind, seconds, "a <GPU>")


class ChartTest(unittest.TestCase):
    def test_a_bar_is_as_long_as_the_ratio_to_the_fastest_peer(self) -> None:
        results = [result("sort", "ours", 1), result("sort", "call", 9), result("sort", "kernel", 4)]
        results += [result("sum", "ours", 2), result("sum", "call", 1)]
        svg = ElementTree.fromstring(render(results, [Work("Sort", "sort", 8), Work("Sum", "sum", 8)]))
        widths = [float(rect.attrib["width"]) for rect in svg.findall("{*}rect")[1:]]
        self.assertEqual(widths, [LONGEST_BAR, LONGEST_BAR / 8])

    def test_work_without_a_peer_is_named(self) -> None:
        with self.assertRaisesRegex(LookupError, "Sum"):
            render([result("sum", "ours", 1)], [Work("Sum", "sum", 8)])
