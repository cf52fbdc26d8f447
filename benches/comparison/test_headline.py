"""The README's table and chart."""

import unittest
from xml.etree import ElementTree

from . import headline
from .contest import Work
from .test_rows import SORTS, lines, result

LINES = {"Rows": Work("argsort", "f32", 128, 1000), "Sum": Work("sum", "", 128, 1000), "None": Work("scan", "", 1, 1)}
RESULTS = [*SORTS, result("ours", "wavekit", 2, "", "sum"), result("call", "Reduce", 1, "", "sum")]


class HeadlineTest(unittest.TestCase):
    def test_a_bar_is_as_long_as_the_ratio_to_the_strongest_peer(self) -> None:
        svg = ElementTree.fromstring(headline.chart(headline.measured(RESULTS, LINES)))
        widths = [float(rect.attrib["width"]) for rect in svg.findall("{*}rect")[1:]]
        for width, speedup in zip(widths, [4, 2, 2, 0.5, 0.5], strict=True):
            self.assertAlmostEqual(width, headline.LONGEST_BAR * speedup / 4, delta=0.1)

    def test_the_table_has_the_lines_that_were_measured(self) -> None:
        table = lines([line] for line in headline.table(headline.measured(RESULTS, LINES)).splitlines()[2:])
        self.assertEqual(
            table,
            [
                "| Rows | 10.0 | A custom kernel on `kernel` | 4.00x | 2.00x | 2.00x | 0.50x |",
                "| Sum | 2.0 | `Reduce` | 0.50x | - | - | - |",
            ],
        )

    def test_results_without_a_peer_are_refused(self) -> None:
        with self.assertRaisesRegex(LookupError, "peer"):
            headline.measured([each for each in RESULTS if each.kind == "ours"], LINES)
