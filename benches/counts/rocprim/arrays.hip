// rocPRIM's calls on whole arrays of u32, which src/arrays.rs loads. Given no scratch, each says how much it needs.

#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>

#define CALL(name) \
    extern "C" hipError_t name(void* scratch, size_t& bytes, const unsigned* in, unsigned* out, unsigned len, hipStream_t stream)

CALL(sort) { return rocprim::radix_sort_keys(scratch, bytes, in, out, len, 0, 32, stream); }

// The values follow the keys in both arrays.
CALL(sort_pairs) { return rocprim::radix_sort_pairs(scratch, bytes, in, out, in + len, out + len, len, 0, 32, stream); }

CALL(scan) { return rocprim::inclusive_scan(scratch, bytes, in, out, len, rocprim::plus<unsigned>(), stream); }

CALL(reduce) { return rocprim::reduce(scratch, bytes, in, out, 0u, len, rocprim::plus<unsigned>(), stream); }
