// CUB's ready-made sorts of rows, and a plain copy.

#include <iterator>

#include "random.cuh"
#include "sort_problem.cuh"

#ifndef __HIPCC__
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#endif

// Where each row starts: computed, so that the sorts have no array of offsets to read.
struct RowStarts {
    using iterator_category = std::random_access_iterator_tag;
    using difference_type = std::ptrdiff_t;
    using value_type = int;
    using reference = int;
    using pointer = const int*;

    int first, row_len;

    __host__ __device__ int operator*() const { return first; }
    __host__ __device__ int operator[](difference_type row) const { return first + int(row) * row_len; }
    __host__ __device__ RowStarts operator+(difference_type rows) const { return {(*this)[rows], row_len}; }
    __host__ __device__ RowStarts& operator+=(difference_type rows) { return *this = *this + rows; }
};

struct WriteIndexInRow {
    unsigned row_len;
    unsigned* indices;

    __device__ void operator()(unsigned i) const { indices[i] = i % row_len; }
};

// Measures `call(scratch, bytes)`, which follows CUB's protocol: given no scratch, it says how much it needs.
template <typename Call>
void measure_call(SortProblem& problem, Operation operation, const char* name, const Call& call) {
    size_t bytes = 0;
    MUST(call(nullptr, bytes));
    const Buffer<char> scratch(std::max<size_t>(bytes, 1));
    problem.measure(operation, Kind::Call, name, [&] { MUST(call(scratch.data(), bytes)); });
}

void measure_sorts(SortProblem& problem) {
    const int elements = problem.elements, rows = problem.rows;
    const RowStarts starts{0, int(problem.row_len)}, ends = starts + 1;
    const float* keys = problem.keys.data();
    float* sorted = problem.sorted.data();
    unsigned* indices = problem.indices.data();

    // These sorts cannot make indices. They get them for free, outside the timing.
    const Buffer<unsigned> unsorted_indices(elements);
    for_each(elements, WriteIndexInRow{problem.row_len, unsorted_indices.data()});
    const unsigned* values = unsorted_indices.data();

    using Sort = cub::DeviceSegmentedSort;
    measure_call(problem, Operation::Sort, "DeviceSegmentedSort", [&](void* scratch, size_t& bytes) {
        return Sort::SortKeys(scratch, bytes, keys, sorted, elements, rows, starts, ends);
    });
    measure_call(problem, Operation::Argsort, "DeviceSegmentedSort", [&](void* scratch, size_t& bytes) {
        return Sort::StableSortPairs(scratch, bytes, keys, sorted, values, indices, elements, rows, starts, ends);
    });

    using RadixSort = cub::DeviceSegmentedRadixSort;
    measure_call(problem, Operation::Sort, "DeviceSegmentedRadixSort", [&](void* scratch, size_t& bytes) {
        return RadixSort::SortKeys(scratch, bytes, keys, sorted, elements, rows, starts, ends);
    });
    measure_call(problem, Operation::Argsort, "DeviceSegmentedRadixSort", [&](void* scratch, size_t& bytes) {
        return RadixSort::SortPairs(scratch, bytes, keys, sorted, values, indices, elements, rows, starts, ends);
    });
}

void measure_copy(unsigned elements) {
    const Buffer<float> from(elements), to(elements);
    for_each(elements, WriteUnitFloat{from.data()});
    const auto copy = [&] {
        MUST(GPU(MemcpyAsync)(to.data(), from.data(), from.bytes(), GPU(MemcpyDeviceToDevice), nullptr));
    };
    copy();
    Measurement{"copy", 1, elements, 2 * from.bytes(), Kind::Call, "memcpy", median_seconds(copy)}.print();
}

int main(int argc, char** argv) {
    unsigned most_elements = 0;
    for (const Case& c : read_cases(argc, argv, "sort")) most_elements = std::max(most_elements, c.elements());
    if (most_elements > 0) measure_copy(most_elements);
    return measure_cases(argc, argv, [](unsigned) { return true; }, measure_sorts);
}
