// Times a call on device events as src/timing.rs does, and prints the result for compare.py.
#pragma once

#include <algorithm>
#include <vector>

#include "gpu.cuh"

// Seconds on the device for one of `calls` calls queued back to back.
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
    return milliseconds * 1e-3 / calls;
}

// Keeps the device busy for about 2 ms at 4 TB/s, so that the host gets ahead of it.
inline void delay() {
    // It is never freed, as the runtime may have shut down by the time a static is destroyed.
    constexpr size_t BYTES = 1 << 27;
    static char* const memory = (new Buffer<char>(2 * BYTES))->data();
    for (int i = 0; i < 32; ++i) {
        MUST(GPU(MemcpyAsync)(memory, memory + BYTES, BYTES, GPU(MemcpyDeviceToDevice), nullptr));
    }
}

// The median time of one call. The caller has made it once already, so its code is loaded.
template <typename Call>
double median_seconds(const Call& call) {
    constexpr double SHORT_CALL_SECONDS = 100e-6;
    constexpr int SHORT_BATCH = 32, MOST_BATCHES = 9, LEAST_BATCHES = 3;
    static const char* const milliseconds = std::getenv("WAVEKIT_BENCH_MILLISECONDS");
    const double budget = 1e-3 * (milliseconds ? std::stod(milliseconds) : 50);

    // The estimate is also the warm-up.
    const double estimate = time_batch(4, call);
    const bool is_short = estimate < SHORT_CALL_SECONDS;
    const int calls = is_short ? SHORT_BATCH : 1 + int(budget / MOST_BATCHES / estimate);

    std::vector<double> times(estimate * MOST_BATCHES > 2 * budget ? LEAST_BATCHES : MOST_BATCHES);
    for (double& time : times) {
        if (is_short) {
            delay();
            call();  // Brings the input back into the cache.
        }
        time = time_batch(calls, call);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

// Whether a user gets the peer ready-made, or has to write and tune a kernel around it.
enum class Kind { Call, Kernel };

// One result, as in comparison/measurement.py.
struct Measurement {
    std::string operation;
    unsigned rows;
    unsigned row_len;
    size_t bytes_moved;
    Kind kind;
    std::string name;
    double seconds;
    std::string input = "";

    void print() const {
        static const std::string platform = describe_platform();
        std::printf(R"({"operation": "%s", "rows": %u, "row_len": %u, "bytes_moved": %zu, )"
                    R"("kind": "%s", "name": "%s", "seconds": %.6e, "platform": "%s", "input": "%s"})"
                    "\n",
                    operation.c_str(), rows, row_len, bytes_moved, kind == Kind::Call ? "call" : "kernel", name.c_str(),
                    seconds, platform.c_str(), input.c_str());
        std::fflush(stdout);
    }
};
