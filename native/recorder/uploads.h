// Notices when the program changes an array that a write has been given. Whether it was allowed to is judged
// afterwards.
#pragma once

#include <sys/uio.h>

#include <list>

#include "call.h"
#include "contents.h"

namespace recorder {

// The program's own memory that a transfer reads or writes.
struct HostRegion {
  uint8_t* start;
  size_t rowBytes, rows = 1, rowPitch = 0, slices = 1, slicePitch = 0;

  size_t bytes() const { return rowBytes * rows * slices; }
  uint8_t* end() const { return start + (slices - 1) * slicePitch + (rows - 1) * rowPitch + rowBytes; }
  bool isDense() const { return start + bytes() == end(); }
};

// Empty if the memory is gone. The kernel copies it, since reading freed memory directly could kill the program.
inline std::string DigestOf(const HostRegion& given) {
  const HostRegion region = given.isDense() ? HostRegion{given.start, given.bytes()} : given;
  cl::Bytes piece(std::min<size_t>(region.rowBytes, 1 << 16));
  const pid_t self = getpid();
  Digest digest;
  for (size_t row = 0; row < region.rows * region.slices; row++) {
    uint8_t* start = region.start + row / region.rows * region.slicePitch + row % region.rows * region.rowPitch;
    for (size_t at = 0; at < region.rowBytes; at += piece.size()) {
      const size_t size = std::min(piece.size(), region.rowBytes - at);
      const iovec into{piece.data(), size}, from{start + at, size};
      if (process_vm_readv(self, &into, 1, &from, 1, 0) != static_cast<ssize_t>(size)) return "";
      digest.Add(piece.data(), size);
    }
  }
  return digest.Text();
}

class Uploads {
 public:
  void Watch(Call& call, const HostRegion& region) {
    const std::string digest = DigestOf(region);
    if (digest.empty()) return;
    call.outcome.Add("digest", digest);
    if (call.synchronises) return;
    std::lock_guard lock(mutex_);
    watched_.push_back({call.number, call.queue, call.event, region, digest});
    if (watched_.size() > kMost) watched_.pop_front();
  }

  // For the start of a call that may wait: the last moment at which a change is sure to be too early.
  void Check(const Call& call, const std::vector<Id>& awaited) {
    std::lock_guard lock(mutex_);
    watched_.remove_if([&](Upload& upload) {
      const bool isChanged = DigestOf(upload.region) != upload.digest;
      if (isChanged) log.Amend(upload.call, Fields().Add("changedBy", call.number));
      const bool isAwaited = std::find(awaited.begin(), awaited.end(), upload.event) != awaited.end();
      return isChanged || isAwaited || call.queue == upload.queue || ++upload.checks == kChecks;
    });
  }

 private:
  static constexpr size_t kMost = 64, kChecks = 4;

  struct Upload {
    uint64_t call;
    Id queue, event;
    HostRegion region;
    std::string digest;
    size_t checks = 0;
  };

  std::mutex mutex_;
  std::list<Upload> watched_;
};

inline Uploads& uploads = *new Uploads;

}  // namespace recorder
