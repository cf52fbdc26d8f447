// Times a call on device events, and prints the result for compare.py.
#pragma once

#include <algorithm>
#include <vector>

#include "gpu.cuh"

// Seconds on the device for `calls` calls queued back to back.
template <typename Call>
double time_batch(int calls, const Call& call) {
    GPU(Event_t) start, stop;
    MUST(GPU(EventCreate)(&start));
    MUST(GPU(EventCreate)(&stop));

    MUST(GPU(EventRecord)(start, nullptr));
    for (int i = 0; i < calls; ++i) call();
    MUST(GPU(EventRecord)(stop, nullptr));
    MUST(GPU(EventSynchronize)(stop));

    float milliseconds;
    MUST(GPU(EventElapsedTime)(&milliseconds, start, stop));
    MUST(GPU(EventDestroy)(start));
    MUST(GPU(EventDestroy)(stop));
    return milliseconds * 1e-3;
}

// The median time of one call. The caller has made it once already, so its code is loaded.
template <typename Call>
double median_seconds(const Call& call) {
    constexpr double BATCH_SECONDS = 3e-3;  // Long enough to hide the latency of a batch's first launch.
    constexpr double TOTAL_SECONDS = 40e-3;
    constexpr size_t MIN_BATCHES = 3;

    // Growing the batch is also the warm-up.
    int calls = 1;
    double spent;
    while ((spent = time_batch(calls, call)) < BATCH_SECONDS) calls *= 2;

    std::vector<double> batches{spent};
    while (batches.size() < MIN_BATCHES || spent < TOTAL_SECONDS || batches.size() % 2 == 0) {
        batches.push_back(time_batch(calls, call));
        spent += batches.back();
    }
    std::sort(batches.begin(), batches.end());
    return batches[batches.size() / 2] / calls;
}

// Whether a user gets the peer ready-made, or has to write and tune a kernel around it.
enum class Kind { Call, Kernel };

// One result, as in comparison/measurement.py.
struct Measurement {
    const char* operation;
    unsigned rows;
    unsigned row_len;
    size_t bytes_moved;
    Kind kind;
    std::string name;
    double seconds;

    void print() const {
        static const std::string platform = describe_platform();
        std::printf(R"({"operation": "%s", "rows": %u, "row_len": %u, "bytes_moved": %zu, )"
                    R"("kind": "%s", "name": "%s", "seconds": %.6e, "platform": "%s"})"
                    "\n",
                    operation, rows, row_len, bytes_moved, kind == Kind::Call ? "call" : "kernel", name.c_str(),
                    seconds, platform.c_str());
        std::fflush(stdout);
    }
};
