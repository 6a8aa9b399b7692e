// The plumbing under main.cpp: the device, memory, the build and .npy files.
#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <stdexcept>
#include <string>
#include <tuple>

#include "common.h"

// The device with "wanted" in its name. Without that: the usual one, or else a GPU, or else any.
inline void use_device(const char *wanted, const char *usual) {
  std::vector<cv::ocl::PlatformInfo> platforms;
  if (cv::ocl::haveOpenCL()) cv::ocl::getPlatfomsInfo(platforms);
  const std::string name = wanted ? wanted : usual;
  cv::ocl::Device chosen;
  int best = 0;
  for (const auto &platform : platforms) {
    for (int i = 0; i < platform.deviceNumber(); i++) {
      cv::ocl::Device device;
      platform.getDevice(device, i);
      const bool is_gpu = device.type() & cv::ocl::Device::TYPE_GPU;
      const int merit = device.name().find(name) != std::string::npos ? 3 : wanted ? 0 : is_gpu ? 2 : 1;
      if (merit > best) best = merit, chosen = device;
    }
  }
  if (!best) throw std::runtime_error("OpenCV finds no OpenCL device named " + name);
  cv::ocl::Context context = cv::ocl::Context::fromDevice(chosen);
  cv::ocl::OpenCLExecutionContext::create(context, context.device(0)).bind();
}

inline void require(bool holds, const char *refusal) {
  if (!holds) throw std::runtime_error(refusal);
}

inline std::string read_file(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("Cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// OpenCV keeps the built program for the next kernel from the same text.
inline cv::ocl::Kernel create_kernel(const std::string &path, const char *name, const std::string &definitions,
                                     const std::string &options) {
  const cv::ocl::ProgramSource source(definitions + "#line 1 \"" + path + "\"\n" + read_file(path));
  std::string build_log;
  cv::ocl::Kernel kernel(name, source, options, &build_log);
  // PoCL renames a kernel that is called like a built-in function.
  if (kernel.empty()) kernel.create(("_cl_" + std::string(name)).c_str(), source, options);
  if (kernel.empty()) throw std::runtime_error("The build of " + std::string(name) + " failed:\n" + build_log);
  return kernel;
}

// Definitions go before the source, since drivers split a -D option at its spaces.
inline std::string define(const std::string &name, const std::string &text) { return "#define " + name + " " + text + "\n"; }

inline std::string define(const std::string &name, double number) {
  char text[NUMBER_LENGTH];
  return define(name, number_text(text, number));
}

// As kernel.args(...), which does not tell of an argument that the driver refuses.
template <typename... Values> void set_arguments(cv::ocl::Kernel &kernel, const Values &...values) {
  int index = 0;
  auto set = [&](const auto &value) {
    const int next = kernel.set(index, value);
    if (next < 0) throw std::runtime_error("The driver refuses argument " + std::to_string(index));
    index = next;
  };
  (set(values), ...);
}

inline cv::Mat transposed(const cv::Mat &from, size_t rows, size_t columns) {
  cv::Mat to(from.size(), from.type());
  transpose(to.data, from.data, rows, columns, from.elemSize1());
  return to;
}

// Puts each channel's samples together, and back again. The matrix keeps its shape.
inline cv::Mat to_planes(const cv::Mat &from, int channels) { return transposed(from, from.total(), channels); }
inline cv::Mat from_planes(const cv::Mat &from, int channels) { return transposed(from, channels, from.total()); }

// 2 * radius + 1 floats that sum to 1.
inline cv::Mat gaussian(double sigma, int radius) {
  cv::Mat weights(1, 2 * radius + 1, CV_32F);
  double sum = 0;
  for (int i = -radius; i <= radius; i++) sum += exp(-0.5 * pow(i / sigma, 2));
  for (int i = -radius; i <= radius; i++) weights.at<float>(i + radius) = exp(-0.5 * pow(i / sigma, 2)) / sum;
  return weights;
}

// Its slices lie below each other.
struct Volume : cv::UMat {
  Volume(const cv::UMat &all, int count = 1) : cv::UMat(all), slices(count) {}
  int slices;
};

inline Volume as_volume(const cv::UMat &buffer, int slices) { return {buffer, slices}; }

inline cv::UMat create_buffer(int rows, int cols, int type) { return cv::UMat(rows, cols, type); }

inline cv::UMat upload_buffer(const cv::Mat &array) {
  cv::UMat buffer;
  array.copyTo(buffer);
  return buffer;
}

inline cv::Mat download(const cv::UMat &buffer) {
  cv::Mat array(buffer.size(), buffer.type());
  if (!buffer.empty()) buffer.copyTo(array);
  return array;
}

inline Volume copy_to_buffer(const Volume &from) { return {from.clone(), from.slices}; }

template <typename Memory> std::vector<cv::UMat> slices_of(const Memory &volume) {
  const cv::Mat all = download(volume);
  const int rows = all.rows / volume.slices;
  std::vector<cv::UMat> slices;
  for (int z = 0; z < volume.slices; z++) slices.push_back(upload_buffer(all.rowRange(z * rows, (z + 1) * rows)));
  return slices;
}

// Pictures become a volume, and tables one table with the rows of all.
template <typename Memory> Volume joined(const std::vector<Memory> &slices, bool is_table) {
  std::vector<cv::Mat> parts;
  for (const Memory &slice : slices)
    if (slice.cols) parts.push_back(download(slice));
  if (parts.empty()) return {create_buffer(1, 0, slices[0].type())};
  cv::Mat all;
  is_table ? cv::hconcat(parts, all) : cv::vconcat(parts, all);
  return {upload_buffer(all), is_table ? 1 : (int)slices.size()};
}

// Puts the number of its slice before each row of a joined table.
template <typename Memory> cv::Mat numbered(const cv::Mat &from, const std::vector<Memory> &slices) {
  const size_t size = CV_ELEM_SIZE(from.type());
  cv::Mat to(1, from.cols, CV_8UC(sizeof(uint32_t) + size));
  char *end = (char *)to.data;
  for (size_t z = 0, row = 0; z < slices.size(); row += slices[z++].cols)
    end = number_rows(end, (const char *)from.data + row * size, slices[z].cols, size, z);
  return to;
}

inline void write_memory(cv::UMat &to, const cv::Mat &from) {
  if (!to.empty()) from.copyTo(to);
}

template <typename Memory> void fill_memory(Memory &memory, const void *pixel) {
  cv::Mat array(memory.rows, memory.cols, memory.type());
  for (size_t i = 0; i < array.total(); i++) std::memcpy(array.data + i * array.elemSize(), pixel, array.elemSize());
  write_memory(memory, array);
}

template <typename Memory> void clear_memory(Memory &memory) {
  write_memory(memory, cv::Mat::zeros(memory.rows, memory.cols, memory.type()));
}

// Whether any byte is other than 0.
template <typename Memory> bool is_set(const Memory &flag) {
  const cv::Mat array = download(flag);
  return std::any_of(array.datastart, array.dataend, [](uchar byte) { return byte != 0; });
}

// The offset counts bytes.
template <typename Value> Value value_at(const cv::Mat &array, size_t offset) {
  CV_Assert(offset + sizeof(Value) <= array.total() * array.elemSize());
  Value value;
  std::memcpy(&value, array.data + offset, sizeof value);
  return value;
}

// Keeps only these bytes of each struct, and so drops its padding.
inline cv::Mat pack_records(const cv::Mat &array, const std::vector<std::pair<int, int>> &spans) {
  if (array.empty()) return array;
  std::vector<cv::Mat> columns;
  for (auto [offset, size] : spans) columns.push_back(array.reshape(1, array.cols).colRange(offset, offset + size));
  cv::Mat packed;
  cv::hconcat(columns, packed);
  return packed.reshape(packed.cols, 1);
}

// Reads an array of the shape (rows, cols), or (rows, cols, channels). "descr" is NumPy's name of its type.
// With "slices" the shape starts with their number, which is stored there.
inline cv::Mat load_npy(const std::string &path, const std::string &descr, int type, int *slices = nullptr) {
  const std::string bytes = read_file(path);
  if (bytes.size() < 10 || bytes.compare(0, 7, "\x93NUMPY\1")) throw std::runtime_error(path + " is no .npy file of version 1");
  const std::string header = bytes.substr(10, (uchar)bytes[8] + 256 * (uchar)bytes[9]);
  const char *shape = std::strstr(header.c_str(), "'shape': (");
  int rows, cols, channels = 1;
  const bool has_sides = shape && (slices ? std::sscanf(shape, "'shape': (%d, %d, %d, %d", slices, &rows, &cols, &channels) > 2
                                          : std::sscanf(shape, "'shape': (%d, %d, %d", &rows, &cols, &channels) > 1);
  if (!has_sides || channels != CV_MAT_CN(type) ||
      header.find(descr) == std::string::npos || header.find("'fortran_order': False") == std::string::npos)
    throw std::runtime_error(path + " must hold " + (slices ? "slices of " : "") + "rows of pixels of " + std::to_string(CV_MAT_CN(type)) + " x " + descr);
  const cv::Mat array(slices ? *slices * rows : rows, cols, type, (void *)(bytes.data() + 10 + header.size()));
  if (10 + header.size() + array.total() * array.elemSize() != bytes.size())
    throw std::runtime_error(path + " has not the size that its header states");
  return array.clone();
}

inline Volume load_volume(const std::string &path, const std::string &descr, int type) {
  int slices;
  const cv::Mat array = load_npy(path, descr, type, &slices);
  return {upload_buffer(array), slices};
}

inline void save_npy(const std::string &path, const std::string &descr, const std::string &shape, const cv::Mat &array) {
  const std::string type = descr[0] == '[' ? descr : "'" + descr + "'";
  std::string header = "{'descr': " + type + ", 'fortran_order': False, 'shape': (" + shape + "), }";
  header.append(63 - (10 + header.size()) % 64, ' ').push_back('\n');
  std::ofstream file(path, std::ios::binary);
  file << "\x93NUMPY\1" << '\0' << char(header.size() % 256) << char(header.size() / 256) << header;
  if (!array.empty()) file.write((const char *)array.data, array.total() * array.elemSize());
  if (!file.flush()) throw std::runtime_error("Cannot write " + path);
  std::printf("Wrote %s\n", path.c_str());
}

inline void save_picture(const std::string &path, const std::string &descr, int channels, const cv::Mat &array) {
  save_npy(path, descr, cv::format("%d, %d", array.rows, array.cols) + (channels > 1 ? cv::format(", %d", channels) : ""), array);
}

inline void save_volume(const std::string &path, const std::string &descr, int channels, const cv::Mat &array, int slices) {
  const std::string sides = cv::format("%d, %d, %d", slices, array.rows / slices, array.cols);
  save_npy(path, descr, sides + (channels > 1 ? cv::format(", %d", channels) : ""), array);
}

inline void save_table(const std::string &path, const std::string &descr, int columns, const cv::Mat &array) {
  save_npy(path, descr, cv::format("%d,", array.cols) + (columns > 1 ? cv::format(" %d", columns) : ""), array);
}
