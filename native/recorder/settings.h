// What the command that starts the program asks of the recorder. main/engine/capture/environment.ts writes it.
#pragma once

#include <fnmatch.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace recorder {

inline std::vector<std::string> LinesOf(const char* variable) {
  std::vector<std::string> lines;
  const char* value = std::getenv(variable);
  for (std::string rest = value ? value : ""; !rest.empty();) {
    const size_t end = rest.find('\n');
    lines.push_back(rest.substr(0, end));
    rest.erase(0, end == std::string::npos ? end : end + 1);
  }
  return lines;
}

inline std::vector<uint64_t> NumbersOf(const char* variable) {
  std::vector<uint64_t> numbers;
  for (const std::string& line : LinesOf(variable)) numbers.push_back(std::strtoull(line.c_str(), nullptr, 10));
  return numbers;
}

inline uint64_t NumberOf(const char* variable) {
  const std::vector<uint64_t> numbers = NumbersOf(variable);
  return numbers.empty() ? 0 : numbers[0];
}

struct Settings {
  const std::string folder = std::getenv("KERNELSCOPE_RECORD") ? std::getenv("KERNELSCOPE_RECORD") : "";
  const std::vector<std::string> drivers = LinesOf("KERNELSCOPE_RECORD_DRIVERS");
  const std::vector<std::string> kernels = LinesOf("KERNELSCOPE_RECORD_KERNELS");
  // The first and last number of each range.
  const std::vector<uint64_t> launches = NumbersOf("KERNELSCOPE_RECORD_LAUNCHES");
  const uint64_t launchBytes = NumberOf("KERNELSCOPE_RECORD_LAUNCH_BYTES");
  const uint64_t totalBytes = NumberOf("KERNELSCOPE_RECORD_TOTAL_BYTES");
  const uint64_t calls = NumberOf("KERNELSCOPE_RECORD_CALLS");
  const bool guardsReads = NumberOf("KERNELSCOPE_RECORD_GUARD");

  bool WantsKernel(const std::string& name) const {
    for (const std::string& pattern : kernels)
      if (!fnmatch(pattern.c_str(), name.c_str(), 0)) return true;
    return kernels.empty();
  }

  bool WantsLaunch(uint64_t number) const {
    for (size_t i = 0; i + 1 < launches.size(); i += 2)
      if (launches[i] <= number && number <= launches[i + 1]) return true;
    return launches.empty();
  }
};

// Nothing of the recorder is ever destroyed: programs call OpenCL from their own destructors at exit.
inline const Settings& settings = *new Settings;

}  // namespace recorder
