"""Times `torch.topk` along rows. Prints one JSON result a line for compare.py."""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch_sort import median_seconds, random_keys, report

LOGITS = Path(__file__).resolve().parents[2] / "examples" / "data" / "logits.npy"


def make_keys(name: str, distribution: str, rows: int, row_len: int) -> torch.Tensor:
    if name == "logits":
        logits = torch.from_numpy(np.load(LOGITS)).cuda()
        return logits.repeat(rows // len(logits), 1)
    keys = random_keys(distribution, rows * row_len).view(rows, row_len)
    return keys.bfloat16() if name == "bf16" else keys


def is_top_k(keys: torch.Tensor, values: torch.Tensor, indices: torch.Tensor) -> bool:
    """Whether the values descend, distinct indices lead to them, and no key that was left out beats the last."""
    if indices.min() < 0 or indices.max() >= keys.shape[1]:
        return False
    last = values[:, -1:]
    conditions = (
        values[:, :-1] >= values[:, 1:],
        keys.gather(1, indices) == values,
        indices.sort(dim=1).values.diff(dim=1) > 0,
        (keys > last).sum(dim=1) == (values > last).sum(dim=1),
    )
    return all(bool(condition.all()) for condition in conditions)


def measure(distribution: str, case: str) -> bool:
    """Times one case, and says whether it was right."""
    name, *shape = case.split(",")
    rows, row_len, k = map(int, shape)
    keys = make_keys(name, distribution, rows, row_len)
    values = torch.full((rows, k), float("nan"), dtype=keys.dtype, device="cuda")
    indices = torch.full((rows, k), -1, device="cuda")
    top_k = partial(torch.topk, keys, k, dim=1, out=(values, indices))
    top_k()
    if not is_top_k(keys, values, indices):
        print(f"torch.topk: wrong output for {case}", file=sys.stderr)
        return False
    report(f"top-{k} {name}", keys, keys.element_size(), "torch.topk", median_seconds(top_k))
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("distribution", choices=["uniform", "normal"])
    parser.add_argument("cases", nargs="+", metavar="f32|bf16|logits,ROWS,ROW_LEN,K")
    args = parser.parse_args()
    correct = [measure(args.distribution, case) for case in args.cases]
    return 0 if all(correct) else 1


if __name__ == "__main__":
    sys.exit(main())
