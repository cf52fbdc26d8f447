"""Times `torch.sort` along rows, and a plain copy. Prints one JSON result a line for compare.py."""

import argparse
import json
import statistics
import sys
from collections.abc import Callable
from functools import partial

import torch

# The same method as cub/timing.cuh.
BATCH_SECONDS = 3e-3
TOTAL_SECONDS = 40e-3
MIN_BATCHES = 3


def time_batch(calls: int, call: Callable[[], object]) -> float:
    """Seconds on the device for `calls` calls queued back to back."""
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    for _ in range(calls):
        call()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) * 1e-3


def median_seconds(call: Callable[[], object]) -> float:
    """The median time of one call. The caller has made it once already, so its code and scratch are there."""
    calls = 1
    while (seconds := time_batch(calls, call)) < BATCH_SECONDS:
        calls *= 2
    batches = [seconds]
    while len(batches) < MIN_BATCHES or sum(batches) < TOTAL_SECONDS:
        batches.append(time_batch(calls, call))
    return statistics.median(batches) / calls


def report(operation: str, keys: torch.Tensor, bytes_per_key: int, name: str, seconds: float) -> None:
    """Prints one result, as in comparison/measurement.py."""
    rows, row_len = keys.shape
    result = {
        "operation": operation,
        "rows": rows,
        "row_len": row_len,
        "bytes_moved": rows * row_len * bytes_per_key,
        "kind": "call",
        "name": name,
        "seconds": seconds,
        "platform": f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}",
    }
    print(json.dumps(result), flush=True)


def random_keys(distribution: str, elements: int) -> torch.Tensor:
    """Standard normal keys, or uniform ones among the multiples of 2^-24 in [0, 1)."""
    torch.manual_seed(0)
    if distribution == "normal":
        return torch.randn(elements, device="cuda")
    return torch.randint(2**24, (elements,), device="cuda").float() * 2.0**-24


def is_stable_sort(keys: torch.Tensor, values: torch.Tensor, indices: torch.Tensor) -> bool:
    """Whether the indices lead to the values, and (value, index) rises strictly, which leaves no index to repeat."""
    if indices.min() < 0 or indices.max() >= keys.shape[1]:
        return False
    left, right = values[:, :-1], values[:, 1:]
    rises = (left < right) | ((left == right) & (indices[:, :-1] < indices[:, 1:]))
    return bool(rises.all()) and bool((keys.gather(1, indices) == values).all())


def measure_sort(keys: torch.Tensor) -> bool:
    """Times the stable sort of each row of `keys`, and says whether it was right."""
    values = torch.full_like(keys, float("nan"))
    indices = torch.full_like(keys, -1, dtype=torch.int64)
    sort = partial(torch.sort, keys, dim=1, stable=True, out=(values, indices))
    sort()
    if not is_stable_sort(keys, values, indices):
        print(f"torch.sort: wrong output for rows of {keys.shape[1]}", file=sys.stderr)
        return False

    # PyTorch has no sort of keys alone, so one call stands for both operations.
    seconds = median_seconds(sort)
    report("sort", keys, 8, "torch.sort", seconds)
    report("argsort", keys, 12, "torch.sort", seconds)
    return True


def measure_copy(keys: torch.Tensor) -> None:
    """Times a copy of `keys`."""
    copy = partial(torch.empty_like(keys).copy_, keys)
    copy()
    report("copy", keys, 8, "Tensor.copy_", median_seconds(copy))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("distribution", choices=["uniform", "normal"])
    parser.add_argument("elements", type=int)
    parser.add_argument("row_lens", type=int, nargs="+")
    args = parser.parse_args()

    keys = random_keys(args.distribution, args.elements)
    measure_copy(keys.view(1, -1))
    correct = [measure_sort(keys.view(-1, row_len)) for row_len in args.row_lens]
    return 0 if all(correct) else 1


if __name__ == "__main__":
    sys.exit(main())
