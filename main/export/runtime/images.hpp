#pragma once
#include "support.hpp"

// What OpenCV has no class for is done in OpenCL's own API, on OpenCV's context and queue.
#include <CL/cl.h>

#define CHECK(...) check_status((__VA_ARGS__), #__VA_ARGS__)

inline void check_status(cl_int status, const char *call) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status) + " from " + call);
}

inline cl_context opencl_context() { return (cl_context)cv::ocl::Context::getDefault().ptr(); }
inline cl_command_queue opencl_queue() { return (cl_command_queue)cv::ocl::Queue::getDefault().ptr(); }

inline std::shared_ptr<_cl_sampler> create_sampler(cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
  cl_int status;
  cl_sampler sampler = clCreateSampler(opencl_context(), normalized, addressing, filter, &status);
  check_status(status, "clCreateSampler");
  return {sampler, clReleaseSampler};
}

inline void run_with_offset(cv::ocl::Kernel &kernel, int dimensions, size_t *offset, size_t *global, size_t *local) {
  CHECK(clEnqueueNDRangeKernel(opencl_queue(), (cl_kernel)kernel.ptr(), dimensions, offset, global, local, 0, nullptr, nullptr));
  CHECK(clFinish(opencl_queue()));
}

// cv::ocl::Image2D cannot be read back, and lacks some formats.
struct Image {
  std::shared_ptr<_cl_mem> handle;
  int rows, cols, mat_type, slices = 1;
  size_t origin[3] = {0, 0, 0}, region[3] = {(size_t)cols, (size_t)rows, 1};
  int type() const { return mat_type; }
};

inline Image create_image(int rows, int cols, int type, cl_image_format format) {
  cl_image_desc description = {};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = cols;
  description.image_height = rows;
  cl_int status;
  cl_mem handle = clCreateImage(opencl_context(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status);
  check_status(status, "clCreateImage");
  return {{handle, clReleaseMemObject}, rows, cols, type};
}

inline void write_memory(Image &to, const cv::Mat &from) {
  CHECK(clEnqueueWriteImage(opencl_queue(), to.handle.get(), CL_TRUE, to.origin, to.region, 0, 0, from.data, 0, nullptr, nullptr));
}

inline Image upload_image(const cv::Mat &array, cl_image_format format) {
  Image image = create_image(array.rows, array.cols, array.type(), format);
  write_memory(image, array);
  return image;
}

inline cv::Mat download(const Image &from) {
  cv::Mat to(from.rows, from.cols, from.type());
  CHECK(clEnqueueReadImage(opencl_queue(), from.handle.get(), CL_TRUE, from.origin, from.region, 0, 0, to.data, 0, nullptr, nullptr));
  return to;
}

inline Volume copy_to_buffer(const Image &from) {
  cv::UMat to(from.rows, from.cols, from.type());
  const auto buffer = (cl_mem)to.handle(cv::ACCESS_WRITE);
  CHECK(clEnqueueCopyImageToBuffer(opencl_queue(), from.handle.get(), buffer, from.origin, from.region, 0, 0, nullptr, nullptr));
  return {to, from.slices};
}

inline Image copy_to_image(const cv::UMat &from, cl_image_format format) {
  Image to = create_image(from.rows, from.cols, from.type(), format);
  const auto buffer = (cl_mem)from.handle(cv::ACCESS_READ);
  CHECK(clEnqueueCopyBufferToImage(opencl_queue(), buffer, to.handle.get(), 0, to.origin, to.region, 0, nullptr, nullptr));
  return to;
}

inline Image copy_to_image(const Image &from, cl_image_format format) {
  Image to = create_image(from.rows, from.cols, from.type(), format);
  CHECK(clEnqueueCopyImage(opencl_queue(), from.handle.get(), to.handle.get(), to.origin, to.origin, to.region, 0, nullptr, nullptr));
  return to;
}

// An image of any type, with what a buffer holds.
inline Image as_image(const Volume &from, cl_image_format format, cl_mem_object_type type) {
  const bool is_row = type == CL_MEM_OBJECT_IMAGE1D;
  const size_t slices = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? from.slices : 1;
  const size_t width = is_row ? from.total() : from.cols, height = is_row ? 1 : from.rows / slices;
  cl_image_desc description = {};
  description.image_type = type;
  description.image_width = width;
  description.image_height = height;
  description.image_depth = slices;
  description.image_array_size = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? height : slices;
  cl_int status;
  cl_mem handle = clCreateImage(opencl_context(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status);
  check_status(status, "clCreateImage");
  Image to = {{handle, clReleaseMemObject}, from.rows, from.cols, from.type(), from.slices, {0, 0, 0}, {width, height, slices}};
  const auto buffer = (cl_mem)from.handle(cv::ACCESS_READ);
  CHECK(clEnqueueCopyBufferToImage(opencl_queue(), buffer, handle, 0, to.origin, to.region, 0, nullptr, nullptr));
  CHECK(clFinish(opencl_queue()));
  return to;
}
