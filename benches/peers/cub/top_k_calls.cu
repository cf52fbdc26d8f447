// CUB's top-k at its fastest: it neither sorts its output nor says which of equal keys it takes. It needs CUB 3.6.

// A GPU that is older than Hopper then refuses long rows when it runs, and the program still builds.
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT

#include <cuda_bf16.h>

#include <cstring>
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#include <tuple>

#include "cases.cuh"
#include "timing.cuh"

namespace execution = cuda::execution;

// The most that `DeviceBatchedTopK` takes in a row.
constexpr int MAX_BATCHED_LEN = 1 << 21;

// Whether the indices are distinct and lead to the values, and no key that was left out beats one of those.
template <typename T>
bool is_top_k(const T* keys, unsigned len, const T* values, unsigned* indices, unsigned k) {
    for (unsigned i = 0; i < k; ++i) {
        if (indices[i] >= len || std::memcmp(keys + indices[i], values + i, sizeof(T))) return false;
    }
    std::sort(indices, indices + k);
    const auto precedes = [](float a, float b) { return a < b || (a == a && b != b); };
    const auto above = [&, least = *std::min_element(values, values + k, precedes)](T key) {
        return precedes(least, key);
    };
    return std::adjacent_find(indices, indices + k) == indices + k &&
           std::count_if(keys, keys + len, above) == std::count_if(values, values + k, above);
}

template <typename T>
auto rows_of(T* first, int stride) {
    return cuda::make_strided_iterator(cuda::make_counting_iterator(first), stride);
}

template <typename T>
class TopKProblem {
public:
    explicit TopKProblem(const Case& c) : case_(c) { repeat(sample_, keys_); }

    // Times each call that takes this shape, and says whether all were right.
    bool measure_all() const {
        const int len = case_.row_len, k = case_.k;
        bool all_correct = case_.rows > 1 || measure_single();
        // CUB's kernel for short rows is chosen and sized by what it knows when it is compiled.
        if (len == 256 && k == 8) return all_correct & measure_constant<256, 8>();
        if (len == 1024 && k == 32) return all_correct & measure_constant<1024, 32>();
        if (len == 4096 && k == 64) return all_correct & measure_constant<4096, 64>();
        const auto bounded = [](int n) { return cuda::args::immediate{n, cuda::args::bounds<1, MAX_BATCHED_LEN>()}; };
        return all_correct & (len > MAX_BATCHED_LEN || measure_batched(bounded(len), bounded(k)));
    }

private:
    bool measure_single() const {
        const auto loose =
            execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
        return measure("DeviceTopK", [&](void* scratch, size_t& bytes) {
            return cub::DeviceTopK::MaxPairs(scratch, bytes, keys_.data(), values_.data(),
                                             cuda::make_counting_iterator(0u), indices_.data(), int(case_.row_len),
                                             int(case_.k), cuda::std::execution::env{loose});
        });
    }

    template <int LEN, int K>
    bool measure_constant() const {
        return measure_batched(cuda::args::constant<LEN>{}, cuda::args::constant<K>{});
    }

    template <typename Len, typename K>
    bool measure_batched(Len len, K k) const {
        const auto loose = execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified,
                                              execution::output_ordering::unsorted);
        return measure("DeviceBatchedTopK", [&](void* scratch, size_t& bytes) {
            return cub::DeviceBatchedTopK::MaxPairs(
                scratch, bytes, rows_of(keys_.data(), case_.row_len), rows_of(values_.data(), case_.k),
                cuda::make_constant_iterator(cuda::make_counting_iterator(0u)), rows_of(indices_.data(), case_.k), len,
                k, int(case_.rows), cuda::std::execution::env{loose});
        });
    }

    // `top_k(scratch, bytes)` follows CUB's protocol: given no scratch, it says how much it needs.
    template <typename TopK>
    bool measure(const char* name, const TopK& top_k) const {
        const auto [rows, len, k] = std::tuple(case_.rows, case_.row_len, case_.k);
        const std::string operation = "top-" + std::to_string(k);
        size_t bytes = 0;
        if (top_k(nullptr, bytes) == cudaErrorNotSupported) {
            std::fprintf(stderr, "note: %s does not take rows of %u on this GPU\n", name, len);
            return true;
        }
        const Buffer<char> scratch(std::max<size_t>(bytes, 1));
        const auto call = [&] { MUST(top_k(scratch.data(), bytes)); };
        values_.fill_bytes(0xff);
        indices_.fill_bytes(0xff);
        call();

        const std::vector<T> values = values_.download();
        std::vector<unsigned> indices = indices_.download();
        for (size_t row = 0; row < rows; ++row) {
            if (is_top_k(&sample_[row * len % sample_.size()], len, &values[row * k], &indices[row * k], k)) continue;
            const bool has_nan = std::any_of(sample_.begin(), sample_.end(), [](float key) { return key != key; });
            return case_.excuse(operation, name, has_nan);
        }
        Measurement{operation, rows, len, keys_.bytes(), Kind::Call, name, median_seconds(call), case_.input()}.print();
        return true;
    }

    const Case case_;
    const std::vector<T> sample_ = case_.sample<T>();
    const Buffer<T> keys_{case_.elements()}, values_{case_.rows * case_.k};
    const Buffer<unsigned> indices_{case_.rows * case_.k};
};

int main(int argc, char** argv) {
    bool all_correct = true;
    for (const Case& c : read_cases(argc, argv, "top-k")) {
        if (c.key_type == "f32") all_correct &= TopKProblem<float>(c).measure_all();
        if (c.key_type == "bf16") all_correct &= TopKProblem<__nv_bfloat16>(c).measure_all();
    }
    return all_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
