"""The `top-k` suite: top-k and routing, against one read of their input and against their peers."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from . import cub
from .measurement import Measurement
from .process import BENCHES, Jobs, measurements_of
from .table import MISSING, Row, fastest, markdown, microseconds

# Rows, their length, and k. suites/device/top_k.rs and peers/cub/top_k_calls.cu have the same.
SHAPES = (
    (262_144, 256, 8),
    (65_536, 1024, 32),
    (16_384, 4096, 64),
    (256, 131_072, 50),
    (1, 2**26, 1024),
    (256, 131_072, 2048),
    (64, 131_072, 2048),
    (1, 131_072, 50),
)
CASES = (*((keys, *shape) for keys in ("f32", "bf16") for shape in SHAPES), ("logits", 256, 50_257, 50))
KEY_BYTES = {"f32": 4, "bf16": 2, "logits": 4}
ROUTED_BYTES = {tokens * 256 * size for tokens in (16, 131_072) for size in (2, 4)}


def torch_jobs(distribution: str) -> Jobs:
    script = BENCHES / "peers" / "torch_top_k.py"
    cases = (",".join(map(str, case)) for case in CASES)
    return {str(script): partial(measurements_of, [sys.executable, script, distribution, *cases])}


def cub_jobs(distribution: str, folder: Path, arch: str, cccl: Path | None) -> Jobs:
    """The floors, and CUB's top-k if there are headers that have it."""
    sizes = ROUTED_BYTES | {rows * row_len * KEY_BYTES[keys] for keys, rows, row_len, _ in CASES}
    commands: list[list[str | Path]] = [[cub.build_one(folder, arch, "read"), *map(str, sorted(sizes))]]
    if cccl:
        commands.append([cub.build_one(folder, arch, "top_k_calls", f"-I{cccl}"), distribution])
    else:
        print("note: CUB's top-k is left out, as --cccl was not given", file=sys.stderr)
    return {str(command[0]): partial(measurements_of, command) for command in commands}


def owns(result: Measurement) -> bool:
    return result.operation.startswith(("top-", "route", "read", "launch"))


def render(results: Sequence[Measurement]) -> str:
    """A table for each type of key, one of the slowest inputs, and one of routing."""
    header = ["rows", "length", "k", "us", "read us", "reads", "torch us", "ratio", "CUB", "us", "ratio"]
    tables = [markdown(f"top-k, {keys}", header, list(against_peers(results, keys))) for keys in KEY_BYTES]
    header = ["rows", "length", "k", "random us", "slowest input", "us", "ratio"]
    tables.append(markdown("top-k, hard inputs", header, list(against_random(results))))
    header = ["logits", "tokens", "us", "read us", "reads", "empty launch us", "launches"]
    tables.append(markdown("routing, DeepSeek-V3", header, list(against_floors(results))))
    return "\n\n".join(filter(None, tables))


def against_peers(results: Sequence[Measurement], keys: str) -> Iterator[Row]:
    for shape in (case[1:] for case in CASES if case[0] == keys):
        same = [result for result in of_shape(results, *shape) if input_of(result) == keys]
        if ours := fastest(same, "ours"):
            read = read_of(results, ours)
            torch = fastest((result for result in same if result.name == "torch.topk"), "call")
            other = fastest((result for result in same if result.name != "torch.topk"), "call")
            yield [
                *(f"{number:,}" for number in shape),
                *(microseconds(ours), microseconds(read), ratio(ours, read)),
                *(microseconds(torch), ratio(torch, ours)),
                *(other.name if other else MISSING, microseconds(other), ratio(other, ours)),
            ]


def against_random(results: Sequence[Measurement]) -> Iterator[Row]:
    for shape in SHAPES:
        same = [result for result in of_shape(results, *shape) if result.kind == "ours"]
        random = fastest((result for result in same if input_of(result) == "f32"), "ours")
        if hard := [result for result in same if input_of(result) not in KEY_BYTES]:
            slowest = max(hard, key=lambda result: result.seconds)
            times = [microseconds(random), input_of(slowest), microseconds(slowest), ratio(slowest, random)]
            yield [*(f"{number:,}" for number in shape), *times]


def against_floors(results: Sequence[Measurement]) -> Iterator[Row]:
    launch = fastest((result for result in results if result.operation == "launch"), "kernel")
    for ours in (result for result in results if result.operation.startswith("route")):
        read = read_of(results, ours)
        floors = [microseconds(read), ratio(ours, read), microseconds(launch), ratio(ours, launch)]
        yield [input_of(ours), f"{ours.rows:,}", microseconds(ours), *floors]


def of_shape(results: Sequence[Measurement], rows: int, row_len: int, k: int) -> list[Measurement]:
    shape = (rows, row_len, f"top-{k}")
    return [result for result in results if (result.rows, result.row_len, result.operation.split()[0]) == shape]


def input_of(result: Measurement) -> str:
    """An operation is named `top-K INPUT` or `route INPUT`."""
    return result.operation.partition(" ")[2]


def read_of(results: Sequence[Measurement], ours: Measurement) -> Measurement | None:
    """The fastest pass over as many bytes as the input has."""
    reads = (result for result in results if (result.operation, result.bytes_moved) == ("read", ours.bytes_moved))
    return fastest(reads, "kernel")


def ratio(first: Measurement | None, second: Measurement | None) -> str:
    return f"{first.seconds / second.seconds:.2f}" if first and second else MISSING
