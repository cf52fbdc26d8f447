"""Times SGLang's two top-k kernels for sparse attention. Both write indices only, which is their fastest form."""

import sys

import torch
from harness import Case, run
from sglang.kernels.ops.attention import deep_select
from sglang.kernels.ops.attention.dsv4 import topk as v2

# They are made for a model's context: long rows that start at aligned addresses.
MOST_K, MOST_ROW_LEN, ROW_ALIGNMENT = 2048, 2**20, 64
# DeepSelect writes whole vectors, so it is asked for a `k` that is a multiple of this.
K_STEP = 16


def measure_v2(case: Case) -> bool:
    rows, row_len = case.keys.shape
    lengths = case.keys.new_full((rows,), row_len, dtype=torch.int32)
    offsets, indices = torch.zeros_like(lengths), lengths.new_full((rows, case.k), -1)
    plan = v2.plan_topk_v2(lengths)

    def top_k() -> torch.Tensor:
        # Only the paged form splits a row over a cluster of blocks, and only the ragged one takes bf16.
        if case.keys.dtype == torch.float32:
            v2.topk_transform_paged_v2(case.keys, lengths, None, indices, page_size=64, metadata=plan)
        else:
            v2.topk_transform_ragged_v2(case.keys, lengths, out_offsets=offsets, out_indices=indices)
        return indices

    return case.measure_top_k("SGLang top-k v2", top_k)


def measure_top_k(case: Case) -> bool:
    row_len, k = case.keys.shape[1], case.k + -case.k % K_STEP
    if k > min(MOST_K, row_len) or row_len > MOST_ROW_LEN or row_len % ROW_ALIGNMENT:
        return True
    return measure_v2(case) & case.measure_top_k("SGLang DeepSelect", lambda: deep_select.topk(case.keys, k)[1], k)


if __name__ == "__main__":
    sys.exit(run({"top-k": measure_top_k}))
