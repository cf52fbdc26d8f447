#!/usr/bin/env python3
"""Draws the README's chart, as SVG on standard output, from what `compare.py --json` saved."""

import argparse
import json
from pathlib import Path

from comparison import chart
from comparison.measurement import Measurement


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, metavar="FILE")
    saved = json.loads(parser.parse_args().results.read_text())
    try:
        print(chart.render([Measurement(**result) for result in saved["results"]]))
    except LookupError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
