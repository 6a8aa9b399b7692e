// Ownership of OpenCL objects.
#pragma once

#include <memory>
#include <utility>

#include "api.h"

// Released when the last handle, command or child that holds it is gone.
class Object {
 public:
  // Platforms and devices are never released.
  explicit Object(cl::Id id) : id(id) {}
  Object(cl::Id id, const cl::Routine<cl::Id>& release, std::shared_ptr<void> parent = nullptr)
      : id(id), release_(&release), parent_(std::move(parent)) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() {
    if (release_) release_->Try(id);
  }

  const cl::Id id;

 private:
  const cl::Routine<cl::Id>* release_ = nullptr;
  std::shared_ptr<void> parent_;
};

using Shared = std::shared_ptr<Object>;
