// The custom kernels worth trying at one row length. Built once a length, with -DBUILD_ROW_LEN=N.

#include "collective_sorts.cuh"
#include "sort_problem.cuh"

template <typename... Sorts>
struct List {};

// clang-format off
using Candidates = List<
    /*    8 */ Merge<1, 8, Direct>, Merge<1, 8, Staged>, Merge<2, 4, Direct>,
    /*   16 */ Merge<1, 16, Direct>, Merge<1, 16, Staged>, Merge<2, 8, Direct>, Merge<2, 8, Padded>,
    /*   32 */ Merge<1, 32, Staged>, Merge<2, 16, Direct>, Merge<2, 16, Staged>, Merge<2, 16, Padded>,
               Merge<4, 8, Direct>,
    /*   64 */ Merge<4, 16, Direct>, Merge<4, 16, Staged>, Merge<4, 16, Padded>, Merge<8, 8, Direct>,
               Merge<8, 8, Padded>,
    /*  128 */ Merge<4, 32, Padded>, Merge<8, 16, Direct>, Merge<8, 16, Staged>, Merge<8, 16, Padded>,
               Merge<16, 8, Padded>,
    /*  256 */ Merge<8, 32, Padded>, Merge<16, 16, Direct>, Merge<16, 16, Padded>, Merge<32, 8, Padded>,
    /*  512 */ Merge<16, 32, Padded>, Merge<32, 16, Direct>, Merge<32, 16, Padded>, Merge<64, 8, Padded>,
               Radix<32, 16, 4>, Radix<32, 16, 5>,
    /* 1024 */ Merge<32, 32, Padded>, Merge<64, 16, Direct>, Merge<64, 16, Padded>, Merge<128, 8, Padded>,
               Radix<32, 32, 5>, Radix<32, 32, 6>, Radix<64, 16, 5>,
    /* 2048 */ Merge<64, 32, Padded>, Merge<128, 16, Direct>, Merge<128, 16, Padded>,
               Radix<64, 32, 5>, Radix<64, 32, 6>, Radix<128, 16, 5>, Radix<128, 16, 6>,
    /* 4096 */ Merge<128, 32, Padded>, Merge<256, 16, Padded>,
               Radix<128, 32, 5>, Radix<128, 32, 6>, Radix<256, 16, 5>, Radix<256, 16, 6>,
    /* 8192 */ Merge<256, 32, Padded>, Merge<512, 16, Padded>,
               Radix<256, 32, 5>, Radix<256, 32, 6>, Radix<512, 16, 5>>;
// clang-format on

template <typename Sort, bool ARGSORT>
__global__ void __launch_bounds__(Sort::THREADS)
    sort_rows(const float* __restrict__ keys, float* __restrict__ sorted, unsigned* __restrict__ indices) {
    Sort::template run<ARGSORT>(keys, sorted, indices);
}

template <typename Sort, Operation OPERATION>
void measure_if_it_fits(SortProblem& problem) {
    if constexpr (Sort::ROW_LEN == BUILD_ROW_LEN) {
        problem.measure(OPERATION, Kind::Kernel, Sort::name(), [&] {
            sort_rows<Sort, OPERATION == Operation::Argsort><<<problem.elements / Sort::Rows::LEN, Sort::THREADS>>>(
                problem.keys.data(), problem.sorted.data(), problem.indices.data());
            MUST(GPU(GetLastError)());
        });
    }
}

template <typename... Sorts>
void measure_all(SortProblem& problem, List<Sorts...>) {
    static_assert(((Sorts::ROW_LEN == BUILD_ROW_LEN) || ...), "no candidate sorts rows of this length");
    (measure_if_it_fits<Sorts, Operation::Sort>(problem), ...);
    (measure_if_it_fits<Sorts, Operation::Argsort>(problem), ...);
}

int main(int argc, char** argv) {
    const Request request = parse_request(argc, argv);
    if (request.row_lens != std::vector<unsigned>{BUILD_ROW_LEN}) {
        std::fprintf(stderr, "%s sorts only rows of %d\n", argv[0], BUILD_ROW_LEN);
        return EXIT_FAILURE;
    }

    SortProblem problem(request, BUILD_ROW_LEN);
    measure_all(problem, Candidates{});
    return problem.all_correct() ? EXIT_SUCCESS : EXIT_FAILURE;
}
