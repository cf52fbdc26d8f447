"""Times FlashInfer's top-k, which picks its own method for each shape."""

import sys

import flashinfer
from harness import Case, run


def measure_top_k(case: Case) -> bool:
    return case.measure_top_k("flashinfer.top_k", lambda: flashinfer.top_k(case.keys, case.k, sorted=False)[1])


if __name__ == "__main__":
    sys.exit(run({"top-k": measure_top_k}))
