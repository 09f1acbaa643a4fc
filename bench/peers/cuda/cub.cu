// CUB's device-wide primitives, on u32 that are on the device.

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "driver.cuh"

namespace {

/** A call with no scratch memory only says how much it wants, so that is allocated before the timing. */
template <class Call>
Task primitive(Call call) {
  return [call](const Inputs& inputs, const std::string&, std::istream&) -> Trial {
    const auto result = allocate<uint32_t>(inputs.count() + 3 * 256);
    size_t bytes = 0;
    check(call(nullptr, bytes, inputs, result.get()));
    return {result, [=, scratch = allocate<char>(bytes)]() mutable {
              check(call(scratch.get(), bytes, inputs, result.get()));
            }};
  };
}

cudaError_t sum(void* scratch, size_t& bytes, const Inputs& in, uint32_t* result) {
  return cub::DeviceReduce::Sum(scratch, bytes, in.arrays.at(0).get(), result, in.count());
}

cudaError_t scan(void* scratch, size_t& bytes, const Inputs& in, uint32_t* result) {
  return cub::DeviceScan::ExclusiveSum(scratch, bytes, in.arrays.at(0).get(), result, in.count());
}

cudaError_t compact(void* scratch, size_t& bytes, const Inputs& in, uint32_t* result) {
  uint32_t* keptCount = result + in.count();
  return cub::DeviceSelect::Flagged(scratch, bytes, in.arrays.at(0).get(), in.arrays.at(1).get(), result, keptCount,
                                    in.count());
}

cudaError_t sort(void* scratch, size_t& bytes, const Inputs& in, uint32_t* result) {
  return cub::DeviceRadixSort::SortKeys(scratch, bytes, in.arrays.at(0).get(), result, in.count());
}

cudaError_t histogram(void* scratch, size_t& bytes, const Inputs& in, uint32_t* result) {
  const cuda::std::array<uint32_t*, 3> counts{result, result + 256, result + 512};
  const cuda::std::array<int, 3> edges{257, 257, 257}, lowest{0, 0, 0}, highest{256, 256, 256};
  const auto* levels = reinterpret_cast<const uint8_t*>(in.arrays.at(0).get());
  return cub::DeviceHistogram::MultiHistogramEven<4, 3>(scratch, bytes, levels, counts, edges, lowest, highest,
                                                        in.count());
}

/** Shows that the card is as fast under CUDA as it is under WebGPU. */
Trial copy(const Inputs& in, const std::string&, std::istream&) {
  const auto result = allocate<uint32_t>(in.count());
  return {result, [=] {
            check(cudaMemcpyAsync(result.get(), in.arrays.at(0).get(), 4 * size_t(in.count()), cudaMemcpyDefault));
          }};
}

}  // namespace

int main() {
  return serve(std::to_string(CUB_MAJOR_VERSION) + '.' + std::to_string(CUB_MINOR_VERSION),
               {{"copy", copy},
                {"sum", primitive(sum)},
                {"scan", primitive(scan)},
                {"compact", primitive(compact)},
                {"sort", primitive(sort)},
                {"histogram", primitive(histogram)}});
}
