// What the CUDA peers share: the requests that ../driver.mjs describes, and timing by events.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
std::shared_ptr<T> allocate(size_t count) {
  T* memory;
  check(cudaMalloc(&memory, count * sizeof(T) + 1));
  // So that what a peer leaves unwritten cannot pass for a result.
  check(cudaMemset(memory, 0xa5, count * sizeof(T)));
  return std::shared_ptr<T>(memory, cudaFree);
}

template <class T>
std::shared_ptr<T> upload(const std::vector<T>& values) {
  auto memory = allocate<T>(values.size());
  check(cudaMemcpy(memory.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return memory;
}

/** Each array is width × height words: RGBA pixels, or numbers. */
struct Inputs {
  int width = 0;
  int height = 0;
  std::vector<std::shared_ptr<uint32_t>> arrays;

  int count() const { return width * height; }
};

/** A task that is ready to run. `launch` owns whatever else it needs. */
struct Trial {
  std::shared_ptr<uint32_t> result;
  std::function<void()> launch;
};

/** Each reads its parameters from the rest of the request. */
using Task = std::function<Trial(const Inputs&, const std::string& setting, std::istream& parameters)>;
using Tasks = std::map<std::string, Task>;

template <class T>
T next(std::istream& words) {
  T value;
  if (!(words >> value)) throw std::runtime_error("the request is too short");
  return value;
}

inline Inputs load(std::istream& words) {
  Inputs inputs{next<int>(words), next<int>(words)};
  std::vector<uint32_t> values(inputs.count());
  for (std::string name; words >> name;) {
    std::ifstream file(name, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(values.data()), 4 * values.size())) {
      throw std::runtime_error("cannot read " + name);
    }
    inputs.arrays.push_back(upload(values));
  }
  return inputs;
}

__global__ void hold(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;);
}

inline float timeRepeats(const Trial& trial, int repeats) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  // The launches queue up behind about a millisecond of this, so the host's time for them is not counted.
  hold<<<1, 1>>>(2'000'000);
  check(cudaEventRecord(start));
  for (int i = 0; i < repeats; i++) trial.launch();
  check(cudaEventRecord(end));
  check(cudaEventSynchronize(end));
  check(cudaGetLastError());
  float ms;
  check(cudaEventElapsedTime(&ms, start, end));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
  return ms / repeats;
}

inline std::string sample(const Trial& trial, std::istream& words) {
  const auto count = next<size_t>(words);
  const auto step = next<size_t>(words);
  std::vector<uint32_t> samples(count);
  check(cudaMemcpy2D(samples.data(), 4, trial.result.get(), 4 * step, 4, count, cudaMemcpyDeviceToHost));
  std::string text;
  for (const uint32_t word : samples) text += ' ' + std::to_string(word);
  return text;
}

inline int serve(const std::string& version, const Tasks& tasks) {
  Inputs inputs;
  Trial trial;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::ostringstream answer;
    try {
      const auto request = next<std::string>(words);
      if (request == "version") {
        check(cudaFree(nullptr));
        answer << version;
      } else if (request == "load") {
        inputs = load(words);
      } else if (request == "prepare") {
        const auto setting = next<std::string>(words);
        trial = tasks.at(next<std::string>(words))(inputs, setting, words);
      } else if (request == "time") {
        answer << timeRepeats(trial, next<int>(words));
      } else {
        answer << sample(trial, words);
      }
      std::cout << "ok " << answer.str() << std::endl;
    } catch (const std::exception& error) {
      std::cout << "error " << error.what() << std::endl;
    }
  }
  return 0;
}
