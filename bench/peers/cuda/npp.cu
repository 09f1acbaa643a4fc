// NVIDIA's image primitives, on RGBA8 and grey frames that are on the device.

#include <npp.h>

#include <cmath>
#include <numeric>

#include "driver.cuh"

namespace {

constexpr NppiPoint ORIGIN{0, 0};
constexpr auto CLAMP = NPP_BORDER_REPLICATE;

void checkNpp(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP status " + std::to_string(status));
}

NppStreamContext streamContext() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

/** The arguments that nearly every call takes. */
struct Frames {
  NppStreamContext context = streamContext();
  NppiSize size;
  int pitch;
  std::shared_ptr<uint32_t> result;
  const Npp8u* from;
  Npp8u* to;

  explicit Frames(const Inputs& inputs)
      : size{inputs.width, inputs.height},
        pitch(4 * inputs.width),
        result(allocate<uint32_t>(inputs.count())),
        from(reinterpret_cast<Npp8u*>(inputs.arrays.at(0).get())),
        to(reinterpret_cast<Npp8u*>(result.get())) {}

  Trial trial(std::function<NppStatus()> call) const {
    return {result, [call] { checkNpp(call()); }};
  }
};

/** A row pass and then a column pass, with float or integer weights. */
Trial separable(const Frames& f, std::vector<float> weights, const std::string& setting) {
  const int taps = weights.size();
  const float total = std::accumulate(weights.begin(), weights.end(), 0.f);
  std::vector<Npp32s> integers;
  for (float& weight : weights) integers.push_back(std::lround((weight /= total) * 65536));
  const int divisor = std::accumulate(integers.begin(), integers.end(), 0);
  const auto between = allocate<Npp8u>(size_t(f.pitch) * f.size.height);

  if (setting == "float") {
    return f.trial([=, kernel = upload(weights)] {
      checkNpp(nppiFilterRowBorder32f_8u_C4R_Ctx(f.from, f.pitch, f.size, ORIGIN, between.get(), f.pitch, f.size,
                                                 kernel.get(), taps, taps / 2, CLAMP, f.context));
      return nppiFilterColumnBorder32f_8u_C4R_Ctx(between.get(), f.pitch, f.size, ORIGIN, f.to, f.pitch, f.size,
                                                  kernel.get(), taps, taps / 2, CLAMP, f.context);
    });
  }
  return f.trial([=, kernel = upload(integers)] {
    checkNpp(nppiFilterRowBorder_8u_C4R_Ctx(f.from, f.pitch, f.size, ORIGIN, between.get(), f.pitch, f.size,
                                            kernel.get(), taps, taps / 2, divisor, CLAMP, f.context));
    return nppiFilterColumnBorder_8u_C4R_Ctx(between.get(), f.pitch, f.size, ORIGIN, f.to, f.pitch, f.size,
                                             kernel.get(), taps, taps / 2, divisor, CLAMP, f.context);
  });
}

Trial saturate(const Inputs& inputs, const std::string&, std::istream& parameters) {
  const Frames f(inputs);
  const auto amount = next<float>(parameters);
  const float r = 0.299f * (1 - amount), g = 0.587f * (1 - amount), b = 0.114f * (1 - amount);
  return f.trial([=] {
    const Npp32f twist[3][4] = {{r + amount, g, b, 0}, {r, g + amount, b, 0}, {r, g, b + amount, 0}};
    return nppiColorTwist32f_8u_C4R_Ctx(f.from, f.pitch, f.to, f.pitch, f.size, twist, f.context);
  });
}

Trial blur3x3(const Inputs& inputs, const std::string&, std::istream&) {
  const Frames f(inputs);
  return f.trial([=] {
    return nppiFilterGaussBorder_8u_C4R_Ctx(f.from, f.pitch, f.size, ORIGIN, f.to, f.pitch, f.size,
                                            NPP_MASK_SIZE_3_X_3, CLAMP, f.context);
  });
}

Trial gaussianBlur(const Inputs& inputs, const std::string& setting, std::istream& parameters) {
  const auto sigma = next<float>(parameters);
  const int reach = std::ceil(3 * sigma);
  std::vector<float> weights;
  for (int x = -reach; x <= reach; x++) weights.push_back(std::exp(-x * x / (2 * sigma * sigma)));
  return separable(Frames(inputs), weights, setting);
}

// NPP's own box filter visits the whole window, and takes ten times as long at a radius of 15.
Trial boxBlur(const Inputs& inputs, const std::string& setting, std::istream& parameters) {
  return separable(Frames(inputs), std::vector<float>(2 * next<int>(parameters) + 1, 1), setting);
}

Trial median3x3(const Inputs& inputs, const std::string&, std::istream&) {
  const Frames f(inputs);
  const NppiSize window{3, 3}, inside{f.size.width - 2, f.size.height - 2};
  const int corner = f.pitch + 4;
  Npp32u scratchBytes = 0;
  checkNpp(nppiFilterMedianGetBufferSize_8u_C4R_Ctx(inside, window, &scratchBytes, f.context));
  return f.trial([=, scratch = allocate<Npp8u>(scratchBytes)] {
    return nppiFilterMedian_8u_C4R_Ctx(f.from + corner, f.pitch, f.to + corner, f.pitch, inside, window, {1, 1},
                                       scratch.get(), f.context);
  });
}

Trial dilate3x3(const Inputs& inputs, const std::string&, std::istream&) {
  const Frames f(inputs);
  return f.trial([=] {
    return nppiDilate3x3Border_8u_C4R_Ctx(f.from, f.pitch, f.size, ORIGIN, f.to, f.pitch, f.size, CLAMP, f.context);
  });
}

Trial shrink(const Inputs& inputs, const std::string&, std::istream& parameters) {
  const Frames f(inputs);
  const NppiSize size{next<int>(parameters), next<int>(parameters)};
  return f.trial([=] {
    return nppiResize_8u_C4R_Ctx(f.from, f.pitch, f.size, {0, 0, f.size.width, f.size.height}, f.to, 4 * size.width,
                                 size, {0, 0, size.width, size.height}, NPPI_INTER_LANCZOS, f.context);
  });
}

/** For one grey byte a pixel. Inputs come as words, so the request gives the sides. */
struct GrayFrames {
  NppStreamContext context = streamContext();
  NppiSize size;
  Npp8u* from;
  /** It has room for a word a pixel. */
  std::shared_ptr<uint32_t> result;

  GrayFrames(const Inputs& inputs, std::istream& parameters)
      : size{next<int>(parameters), next<int>(parameters)},
        from(reinterpret_cast<Npp8u*>(inputs.arrays.at(0).get())),
        result(allocate<uint32_t>(size_t(size.width) * size.height)) {}

  Trial trial(std::function<NppStatus()> call) const {
    return {result, [call] { checkNpp(call()); }};
  }
};

Trial canny(const Inputs& inputs, const std::string&, std::istream& parameters) {
  const GrayFrames f(inputs, parameters);
  const auto low = next<Npp16s>(parameters), high = next<Npp16s>(parameters);
  int scratchBytes = 0;
  checkNpp(nppiFilterCannyBorderGetBufferSize(f.size, &scratchBytes));
  return f.trial([=, scratch = allocate<Npp8u>(scratchBytes)] {
    return nppiFilterCannyBorder_8u_C1R_Ctx(f.from, f.size.width, f.size, ORIGIN, reinterpret_cast<Npp8u*>(f.result.get()),
                                            f.size.width, f.size, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, low, high,
                                            nppiNormL2, CLAMP, scratch.get(), f.context);
  });
}

Trial labels(const Inputs& inputs, const std::string&, std::istream& parameters) {
  const GrayFrames f(inputs, parameters);
  int scratchBytes = 0;
  checkNpp(nppiLabelMarkersUFGetBufferSize_32u_C1R(f.size, &scratchBytes));
  return f.trial([=, scratch = allocate<Npp8u>(scratchBytes)] {
    return nppiLabelMarkersUF_8u32u_C1R_Ctx(f.from, f.size.width, f.result.get(), 4 * f.size.width, f.size, nppiNormInf,
                                            scratch.get(), f.context);
  });
}

Trial distances(const Inputs& inputs, const std::string&, std::istream& parameters) {
  const GrayFrames f(inputs, parameters);
  size_t scratchBytes = 0;
  checkNpp(nppiDistanceTransformPBAGetBufferSize(f.size, &scratchBytes));
  return f.trial([=, scratch = allocate<Npp8u>(scratchBytes)] {
    // The sites are the pixels from 0 to 0. The three kinds of Voronoi diagram are not asked for.
    return nppiDistanceTransformPBA_8u32f_C1R_Ctx(f.from, f.size.width, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                                  reinterpret_cast<Npp32f*>(f.result.get()), 4 * f.size.width, f.size,
                                                  scratch.get(), f.context);
  });
}

Trial match(const Inputs& inputs, const std::string&, std::istream& parameters) {
  const GrayFrames f(inputs, parameters);
  const NppiRect part{next<int>(parameters), next<int>(parameters), next<int>(parameters), next<int>(parameters)};
  const NppiSize partSize{part.width, part.height};
  const int width = f.size.width;
  // The call that sizes the scratch has other types in each release of NPP, so it gets far more than it needs.
  return f.trial([=, scratch = allocate<Npp8u>(size_t(1) << 30)] {
    return nppiCrossCorrValid_NormLevel_8u32f_C1R_Ctx(f.from, width, f.size, f.from + part.y * width + part.x, width, partSize,
                                                      reinterpret_cast<Npp32f*>(f.result.get()),
                                                      4 * (width - part.width + 1), scratch.get(), f.context);
  });
}

}  // namespace

int main() {
  const NppLibraryVersion* version = nppGetLibVersion();
  return serve(std::to_string(version->major) + '.' + std::to_string(version->minor),
               {{"saturate", saturate},
                {"blur3x3", blur3x3},
                {"gaussianBlur", gaussianBlur},
                {"boxBlur", boxBlur},
                {"median", median3x3},
                {"dilate", dilate3x3},
                {"shrink", shrink},
                {"canny", canny},
                {"labels", labels},
                {"distances", distances},
                {"match", match}});
}
