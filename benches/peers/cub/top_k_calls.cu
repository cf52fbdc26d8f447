// CUB's top-k, which neither sorts its output nor says which of equal keys it takes. It needs CUB 3.5.

#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

#include "input.cuh"
#include "timing.cuh"

// The longest row that one block of `DeviceBatchedTopK` is given.
constexpr int MAX_BATCHED_LEN = 4096;

template <typename T>
std::vector<T> download(const Buffer<T>& buffer) {
    std::vector<T> host(buffer.bytes() / sizeof(T));
    MUST(cudaMemcpy(host.data(), buffer.data(), buffer.bytes(), cudaMemcpyDeviceToHost));
    return host;
}

// Whether the indices are distinct and lead to the values, and no key that was left out beats one of those.
bool is_top_k(const float* keys, unsigned len, const float* values, unsigned* indices, unsigned k) {
    for (unsigned i = 0; i < k; ++i) {
        if (indices[i] >= len || keys[indices[i]] != values[i]) return false;
    }
    std::sort(indices, indices + k);
    const auto above = [least = *std::min_element(values, values + k)](float key) { return key > least; };
    return std::adjacent_find(indices, indices + k) == indices + k &&
           std::count_if(keys, keys + len, above) == std::count_if(values, values + k, above);
}

template <typename T>
auto rows_of(T* first, int stride) {
    return cuda::make_strided_iterator(cuda::make_counting_iterator(first), stride);
}

template <int ROWS, int LEN, int K>
bool measure(Distribution distribution) {
    const Buffer<float> keys(ROWS * LEN), values(ROWS * K);
    const Buffer<unsigned> indices(ROWS * K);
    for_each(ROWS * LEN, WriteRandomKey{distribution, keys.data()});
    values.fill_bytes(0xff);
    indices.fill_bytes(0xff);

    namespace execution = cuda::execution;
    constexpr bool BATCHED = LEN <= MAX_BATCHED_LEN;
    const auto top_k = [&](void* scratch, size_t& bytes) {
        const auto places = cuda::make_counting_iterator(0u);
        if constexpr (LEN <= MAX_BATCHED_LEN) {
            const auto loose = execution::require(execution::determinism::not_guaranteed,
                                                  execution::tie_break::unspecified,
                                                  execution::output_ordering::unsorted);
            MUST(cub::DeviceBatchedTopK::MaxPairs(scratch, bytes, rows_of(keys.data(), LEN), rows_of(values.data(), K),
                                                  cuda::make_constant_iterator(places), rows_of(indices.data(), K),
                                                  cuda::args::constant<LEN>{}, cuda::args::constant<K>{}, ROWS,
                                                  cuda::std::execution::env{loose}));
        } else {
            const auto loose =
                execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
            for (int row = 0; row < ROWS; ++row) {
                MUST(cub::DeviceTopK::MaxPairs(scratch, bytes, keys.data() + row * LEN, values.data() + row * K, places,
                                               indices.data() + row * K, LEN, K, cuda::std::execution::env{loose}));
            }
        }
    };
    size_t bytes = 0;
    top_k(nullptr, bytes);
    const Buffer<char> scratch(std::max<size_t>(bytes, 1));
    const auto call = [&] { top_k(scratch.data(), bytes); };
    call();

    const char* name = BATCHED ? "DeviceBatchedTopK" : ROWS == 1 ? "DeviceTopK" : "DeviceTopK, row by row";
    const auto host_keys = download(keys), host_values = download(values);
    auto host_indices = download(indices);
    for (int row = 0; row < ROWS; ++row) {
        if (!is_top_k(&host_keys[row * LEN], LEN, &host_values[row * K], &host_indices[row * K], K)) {
            std::fprintf(stderr, "%s: wrong output in row %d, in rows of %d\n", name, row, LEN);
            return false;
        }
    }
    const std::string operation = "top-" + std::to_string(K) + " f32";
    Measurement{operation.c_str(), ROWS, LEN, keys.bytes(), Kind::Call, name, median_seconds(call)}.print();
    return true;
}

// The argument is `uniform` or `normal`. The shapes are those of comparison/selection.py.
int main(int argc, char** argv) {
    const auto keys = argc > 1 && std::string(argv[1]) == "normal" ? Distribution::Normal : Distribution::Uniform;
    const bool all_correct = measure<262144, 256, 8>(keys) & measure<65536, 1024, 32>(keys) &
                             measure<16384, 4096, 64>(keys) & measure<256, 131072, 50>(keys) &
                             measure<1, 1 << 26, 1024>(keys) & measure<256, 131072, 2048>(keys) &
                             measure<64, 131072, 2048>(keys) & measure<1, 131072, 50>(keys);
    return all_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
