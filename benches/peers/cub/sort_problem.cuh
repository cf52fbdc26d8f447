// Rows of f32, their right order, and the check that a sort must pass before it is timed.
#pragma once

#include <cmath>

#include "cases.cuh"
#include "timing.cuh"

// `Sort` writes sorted keys. `Argsort` is stable, and also writes each key's index in its row.
enum class Operation { Sort, Argsort };

// Numeric order, in which NaNs tie and are greatest.
__device__ inline bool precedes(float a, float b) { return a < b || (a == a && b != b); }

// The oracle, which owes nothing to CUB: a key's place is the number of keys in its row that go before it.
struct PlaceByCounting {
    const float* keys;
    unsigned row_len;
    unsigned* order;

    __device__ void operator()(unsigned i) const {
        const unsigned index = i % row_len, row = i - index;
        const float key = keys[i];
        unsigned place = 0;
        for (unsigned j = 0; j < row_len; ++j) {
            const float other = keys[row + j];
            place += j < index ? !precedes(key, other) : precedes(other, key);
        }
        order[row + place] = index;
    }
};

struct FindMistake {
    const float* keys;
    unsigned row_len;
    const unsigned* order;  // Of the first `sample_len` keys, which the others repeat.
    unsigned sample_len;
    const float* sorted;
    const unsigned* indices;  // Null for keys alone.
    unsigned* found;

    __device__ void operator()(unsigned i) const {
        const unsigned index = order[i % sample_len];
        const float right = keys[i - i % row_len + index];
        const bool has_key = sorted[i] == right || __float_as_uint(sorted[i]) == __float_as_uint(right);
        if (!has_key || (indices && indices[i] != index)) *found = 1;
    }
};

class SortProblem {
    const Case case_;
    const std::vector<float> sample_ = case_.sample<float>();

public:
    const unsigned rows = case_.rows, row_len = case_.row_len, elements = case_.elements();
    const Buffer<float> keys{elements}, sorted{elements};
    const Buffer<unsigned> indices{elements};

    explicit SortProblem(const Case& c) : case_(c) {
        repeat(sample_, keys);
        for_each(order_.len(), PlaceByCounting{keys.data(), row_len, order_.data()});
    }

    // Whether no key is NaN or +inf.
    bool is_below_infinity() const {
        return std::all_of(sample_.begin(), sample_.end(), [](float key) { return key < INFINITY; });
    }

    // Times `call`, which sorts `keys` into `sorted` and `indices`. A wrong one is reported instead.
    template <typename Call>
    void measure(Operation operation, Kind kind, const std::string& name, const Call& call) {
        const bool argsort = operation == Operation::Argsort;
        const char* label = argsort ? "argsort" : "sort";

        // All ones is a NaN and an index past any row, so an element left unwritten is a mistake.
        sorted.fill_bytes(0xff);
        indices.fill_bytes(0xff);
        call();
        if (has_mistake(argsort ? indices.data() : nullptr)) {
            const bool has_nan = std::any_of(sample_.begin(), sample_.end(), [](float key) { return key != key; });
            all_correct_ &= case_.excuse(label, name, has_nan);
            return;
        }

        const size_t bytes_moved = keys.bytes() + sorted.bytes() + (argsort ? indices.bytes() : 0);
        Measurement{label, rows, row_len, bytes_moved, kind, name, median_seconds(call), case_.input()}.print();
    }

    bool all_correct() const { return all_correct_; }

private:
    bool has_mistake(const unsigned* written_indices) const {
        found_.fill_bytes(0);
        for_each(elements, FindMistake{keys.data(), row_len, order_.data(), unsigned(order_.len()), sorted.data(),
                                       written_indices, found_.data()});
        return found_.download()[0];
    }

    const Buffer<unsigned> order_{sample_.size()}, found_{1};
    bool all_correct_ = true;
};

// Calls `measure(problem)` for each sort of f32 in the folder whose length is `wanted`, and returns the exit status.
template <typename Wanted, typename Measure>
int measure_cases(int argc, char** argv, Wanted wanted, Measure measure) {
    bool all_correct = true;
    for (const Case& c : read_cases(argc, argv, "sort")) {
        if (c.key_type != "f32" || !wanted(c.row_len)) continue;
        SortProblem problem(c);
        measure(problem);
        all_correct &= problem.all_correct();
    }
    return all_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
