"""Times `torch.sort` and `torch.topk` along rows."""

import sys
from functools import partial

import torch
from harness import Case, median_seconds, precedes, run


def is_stable_sort(keys: torch.Tensor, values: torch.Tensor, indices: torch.Tensor) -> bool:
    """Whether the indices lead to the values, and (value, index) rises strictly, which leaves no index to repeat."""
    if indices.min() < 0 or indices.max() >= keys.shape[1]:
        return False
    left, right = values[:, :-1], values[:, 1:]
    rises = precedes(left, right) | (~precedes(right, left) & (indices[:, :-1] < indices[:, 1:]))
    gathered = keys.gather(1, indices)
    return bool(rises.all()) and not (precedes(gathered, values) | precedes(values, gathered)).any()


def measure_sort(case: Case) -> bool:
    values, indices = torch.zeros_like(case.keys), torch.full_like(case.keys, -1, dtype=torch.int64)
    sort = partial(torch.sort, case.keys, dim=1, stable=True, out=(values, indices))
    sort()
    if not is_stable_sort(case.keys, values, indices):
        return case.excuse("torch.sort")

    # PyTorch has no sort of keys alone, so one call stands for both operations.
    seconds, key_bytes = median_seconds(sort), case.keys.element_size()
    case.report("sort", 2 * key_bytes, "torch.sort", seconds)
    case.report("argsort", 2 * key_bytes + 4, "torch.sort", seconds)
    return True


def measure_top_k(case: Case) -> bool:
    values = case.keys.new_zeros(len(case.keys), case.k)
    outputs = values, torch.full_like(values, -1, dtype=torch.int64)
    return case.measure_top_k("torch.topk", lambda: torch.topk(case.keys, case.k, sorted=False, out=outputs)[1])


if __name__ == "__main__":
    sys.exit(run({"sort": measure_sort, "top-k": measure_top_k}))
