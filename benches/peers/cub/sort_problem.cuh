// Random rows, their right order, and the check that a sort must pass before it is timed.
#pragma once

#include "input.cuh"
#include "timing.cuh"

// `Sort` writes sorted keys. `Argsort` is stable, and also writes each key's index in its row.
enum class Operation { Sort, Argsort };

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
            place += other < key || (other == key && j < index);
        }
        order[row + place] = index;
    }
};

struct CountMistake {
    const float* keys;
    unsigned row_len;
    const unsigned* order;
    const float* sorted;
    const unsigned* indices;  // Null for keys alone.
    unsigned* mistakes;

    __device__ void operator()(unsigned i) const {
        const unsigned row = i - i % row_len;
        if (sorted[i] != keys[row + order[i]] || (indices && indices[i] != order[i])) atomicAdd(mistakes, 1u);
    }
};

class SortProblem {
public:
    const unsigned elements, row_len, rows;
    const Buffer<float> keys{elements}, sorted{elements};
    const Buffer<unsigned> indices{elements};

    SortProblem(const Request& request, unsigned len) : elements(request.elements), row_len(len), rows(elements / len) {
        for_each(elements, WriteRandomKey{request.distribution, keys.data()});
        for_each(elements, PlaceByCounting{keys.data(), row_len, order_.data()});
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
        if (const unsigned mistakes = count_mistakes(argsort ? indices.data() : nullptr)) {
            std::fprintf(stderr, "%s: %u wrong elements in %s of rows of %u\n", name.c_str(), mistakes, label, row_len);
            all_correct_ = false;
            return;
        }

        const size_t bytes_moved = keys.bytes() + sorted.bytes() + (argsort ? indices.bytes() : 0);
        Measurement{label, rows, row_len, bytes_moved, kind, name, median_seconds(call)}.print();
    }

    bool all_correct() const { return all_correct_; }

private:
    unsigned count_mistakes(const unsigned* written_indices) const {
        const Buffer<unsigned> counter(1);
        counter.fill_bytes(0);
        for_each(elements,
                 CountMistake{keys.data(), row_len, order_.data(), sorted.data(), written_indices, counter.data()});
        unsigned mistakes;
        MUST(GPU(Memcpy)(&mistakes, counter.data(), counter.bytes(), GPU(MemcpyDeviceToHost)));
        return mistakes;
    }

    const Buffer<unsigned> order_{elements};
    bool all_correct_ = true;
};
