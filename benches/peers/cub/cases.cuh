// The cases that wavekit's benchmark left for its peers, in the format that src/peers.rs describes.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

#include "gpu.cuh"

struct Case {
    std::string operation, key_type, data;
    unsigned rows, row_len, k;
    std::filesystem::path file;

    unsigned elements() const { return rows * row_len; }
    std::string input() const { return key_type + " " + data; }

    // The first rows, which the others repeat.
    template <typename T>
    std::vector<T> sample() const {
        std::ifstream stream(file, std::ios::binary);
        std::vector<T> keys(stream ? std::filesystem::file_size(file) / sizeof(T) : 0);
        stream.read(reinterpret_cast<char*>(keys.data()), keys.size() * sizeof(T));
        if (!stream || keys.empty()) fail("cannot read " + file.string());
        return keys;
    }

    // Says that a peer's output is wrong, and returns whether that is forgiven: not every peer claims to order NaN.
    bool excuse(const std::string& work, const std::string& peer, bool has_nan) const {
        std::fprintf(stderr, "%s: %s is wrong in the %s of %u x %u %s\n", has_nan ? "note" : "error", peer.c_str(),
                     work.c_str(), rows, row_len, input().c_str());
        return has_nan;
    }
};

// The cases of one operation, from the folder that is the program's argument.
inline std::vector<Case> read_cases(int argc, char** argv, const std::string& operation) {
    if (argc != 2) fail(std::string("usage: ") + argv[0] + " FOLDER");
    const std::filesystem::path folder = argv[1];
    std::ifstream list(folder / "cases.txt");
    std::vector<Case> cases;
    for (Case c; list >> c.operation >> c.key_type >> c.data >> c.rows >> c.row_len >> c.k >> c.file;) {
        c.file = folder / c.file;
        if (c.operation == operation) cases.push_back(c);
    }
    if (!list.eof()) fail("cannot read " + (folder / "cases.txt").string());
    return cases;
}

// Fills `keys` with repeats of `sample`.
template <typename T>
void repeat(const std::vector<T>& sample, const Buffer<T>& keys) {
    size_t filled = std::min(sample.size(), keys.len());
    MUST(GPU(Memcpy)(keys.data(), sample.data(), filled * sizeof(T), GPU(MemcpyHostToDevice)));
    for (; filled < keys.len(); filled *= 2) {
        const size_t bytes = std::min(filled, keys.len() - filled) * sizeof(T);
        MUST(GPU(Memcpy)(keys.data() + filled, keys.data(), bytes, GPU(MemcpyDeviceToDevice)));
    }
}
