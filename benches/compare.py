#!/usr/bin/env python3
"""Runs wavekit and its peers on one card, and prints how they compare."""

import argparse
import json
import sys
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path

from comparison import arrays, criterion, cub, selection, table
from comparison.measurement import ROW_LENS, Measurement, Workload
from comparison.process import BENCHES, Jobs, SideError, run_peer

SIDES = ("wavekit", "cub", "torch")
SUITES = ("sort", "top-k", "arrays")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sides", nargs="+", choices=SIDES, default=SIDES, help="what to run (default: all)")
    add("--suites", nargs="+", choices=SUITES, default=SUITES, help="what to measure (default: all)")
    add("--lengths", nargs="+", type=int, default=ROW_LENS, metavar="N", help="row lengths (default: 8 to 8192)")
    add("--distribution", choices=["uniform", "normal"], default="uniform", help="of the keys (default: uniform)")
    add("--log2-elements", type=int, choices=range(13, 31), default=26, metavar="N", help="13 to 30 (default: 26)")
    add("--json", type=Path, metavar="FILE", help="save every measurement here")
    add("--criterion", type=Path, metavar="FILE", help="a ready-built `device` benchmark, to run without cargo")
    add("--peers-dir", type=Path, default=BENCHES.parent / "target" / "peers", metavar="DIR", help="keeps C++ builds")
    add("--arch", help="build the C++ peers for this GPU, such as sm_90 or gfx942 (default: the one found)")
    add("--cccl", type=Path, metavar="DIR", help="the headers of CCCL 3.5 or later, for CUB's top-k")
    add("--build-only", action="store_true", help="build, and run nothing")
    args = parser.parse_args()
    if not all(1 <= length <= 2**args.log2_elements for length in args.lengths):
        parser.error("a row length must be from 1 to the number of elements")
    return args


def prepare(side: str, workload: Workload, args: argparse.Namespace) -> Jobs:
    """Builds one side."""
    if side == "wavekit":
        executable = args.criterion or criterion.build()
        return {str(executable): partial(criterion.measure, executable, workload, args.suites)}
    suites = {"sort": prepare_sort_peers, "top-k": prepare_top_k_peers, "arrays": prepare_array_peers}
    return {name: job for suite in args.suites for name, job in suites[suite](side, workload, args).items()}


def prepare_array_peers(side: str, workload: Workload, args: argparse.Namespace) -> Jobs:
    return arrays.cub_jobs(workload.elements, args.peers_dir, args.arch or cub.detect_arch()) if side == "cub" else {}


def prepare_top_k_peers(side: str, workload: Workload, args: argparse.Namespace) -> Jobs:
    if side == "torch":
        return selection.torch_jobs(workload.distribution)
    return selection.cub_jobs(workload.distribution, args.peers_dir, args.arch or cub.detect_arch(), args.cccl)


def prepare_sort_peers(side: str, workload: Workload, args: argparse.Namespace) -> Jobs:
    if not workload.peer_row_lens:
        return {}
    if side == "torch":
        script = BENCHES / "peers" / "torch_sort.py"
        return {str(script): partial(run_peer, [sys.executable, script], workload, workload.peer_row_lens)}
    programs = cub.build(args.peers_dir, args.arch or cub.detect_arch(), workload.peer_row_lens)
    return {str(program.path): partial(run_peer, [program.path], workload, program.row_lens) for program in programs}


def main() -> int:
    args = parse_arguments()
    workload = Workload(args.distribution, 2**args.log2_elements, tuple(sorted(set(args.lengths))))

    # All building ends before any timing starts. One failure does not cost the others their results.
    jobs: Jobs = {}
    failures: list[str] = []
    for side in args.sides:
        try:
            jobs |= prepare(side, workload, args)
        except SideError as error:
            failures.append(str(error))

    if args.build_only:
        print(*jobs, sep="\n")
    else:
        results: list[Measurement] = []
        start = time.monotonic()
        for name, job in jobs.items():
            print(f"{time.monotonic() - start:3.0f} s: running {name}", file=sys.stderr)
            try:
                for result in job():
                    results.append(result)
            except SideError as error:
                failures.append(str(error))

        sorts = [result for result in results if not (selection.owns(result) or arrays.owns(result))]
        tables = table.render(sorts), selection.render(results), arrays.render(results)
        print(f"# 2^{args.log2_elements} {workload.distribution} f32", *filter(None, tables), sep="\n\n", flush=True)
        if args.json:
            record = {"workload": asdict(workload), "results": list(map(asdict, results)), "failures": failures}
            args.json.write_text(json.dumps(record, indent=1) + "\n")

    for failure in failures:
        print(f"error: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
