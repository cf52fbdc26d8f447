"""Builds the C++ peers: on CUB with nvcc, or on hipCUB with hipcc."""

import hashlib
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from shutil import which

from .process import BENCHES, SideError, output_of

SOURCES = BENCHES / "peers" / "cub"


@dataclass(frozen=True)
class Program:
    """One executable, and the row lengths to run it on."""

    path: Path
    source: Path
    compiler: tuple[str, ...]  # With its flags.
    row_lens: tuple[int, ...]

    def build(self) -> None:
        """Compiles the program, unless it was last built from the same text with the same flags."""
        stamp, fingerprint = self.path.with_suffix(".stamp"), self.fingerprint()
        if self.path.exists() and stamp.exists() and stamp.read_text() == fingerprint:
            return
        print(f"building {self.path}", file=sys.stderr)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        output_of([*self.compiler, self.source, "-o", self.path])
        stamp.write_text(fingerprint)

    def fingerprint(self) -> str:
        """Holds no paths or dates, so a build stays good when it is copied to another machine."""
        digest = hashlib.sha256(" ".join(self.compiler).encode())
        for file in [self.source, *sorted(self.source.parent.glob("*.cuh"))]:
            digest.update(file.read_bytes())
        return digest.hexdigest()


def detect_arch() -> str:
    """The architecture of this machine's first GPU. AMD goes first, as it does for wavekit."""
    if which("rocm_agent_enumerator"):
        for agent in output_of(["rocm_agent_enumerator"]).split():
            if agent != "gfx000":  # The CPU.
                return agent
    if which("nvidia-smi"):
        for capability in output_of(["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]).split():
            return "sm_" + capability.replace(".", "")
    raise SideError("found no GPU to build the C++ peers for; name one with --arch")


def compiler_for(arch: str) -> tuple[str, ...]:
    vendor = ("hipcc", "-x", "hip", f"--offload-arch={arch}") if arch.startswith("gfx") else ("nvcc", f"-arch={arch}")
    return (*vendor, "-O3", "-std=c++17", "-Xlinker", "--strip-all")


def build_one(folder: Path, arch: str, name: str, *flags: str) -> Path:
    """Brings the program of that name up to date, and returns its executable."""
    program = Program(folder.resolve() / arch / name, SOURCES / f"{name}.cu", (*compiler_for(arch), *flags), ())
    program.build()
    return program.path


def build(folder: Path, arch: str, row_lens: Sequence[int]) -> list[Program]:
    """Brings the programs for these row lengths up to date, on all cores."""
    compiler = compiler_for(arch)
    folder = folder.resolve() / arch

    programs = [Program(folder / "sort_calls", SOURCES / "sort_calls.cu", compiler, tuple(row_lens))]
    programs += [
        Program(folder / f"sort_kernels_{n}", SOURCES / "sort_kernels.cu", (*compiler, f"-DBUILD_ROW_LEN={n}"), (n,))
        for n in row_lens
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(Program.build, programs))
    return programs
