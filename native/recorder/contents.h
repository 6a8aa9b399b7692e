// Files of bytes, each named by a digest so that equal contents are written once.
#pragma once

#include <cstdio>
#include <unordered_set>

#include "log.h"

namespace recorder {

// It keeps up with memory, and only has to tell apart contents that nobody has made to collide.
class Digest {
 public:
  void Add(const uint8_t* bytes, size_t size) {
    const size_t whole = size - size % sizeof(Block);
    for (size_t at = 0; at < whole; at += sizeof(Block)) Mix(bytes + at);
    uint8_t rest[sizeof(Block)] = {};
    if (size > whole) std::memcpy(rest, bytes + whole, size - whole);
    Mix(rest);
    lanes_[0] += size;
  }

  std::string Text() const {
    const uint64_t halves[] = {Fold(lanes_[0] ^ kOdd[0], lanes_[1] ^ kOdd[1]) + Fold(lanes_[2] ^ kOdd[2], lanes_[3]),
                               Fold(lanes_[0] ^ kOdd[2], lanes_[3] ^ kOdd[0]) + Fold(lanes_[1] ^ kOdd[3], lanes_[2])};
    return Hex(halves, sizeof halves);
  }

 private:
  using Block = uint64_t[8];
  // The fractions of the roots of 3, 5, 7 and 11.
  static constexpr uint64_t kOdd[] = {0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1, 0x510e527fade682d1};

  static uint64_t Fold(uint64_t a, uint64_t b) {
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  void Mix(const uint8_t* bytes) {
    Block words;
    std::memcpy(words, bytes, sizeof words);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) lanes_[i] += Fold(words[2 * i] ^ kOdd[i], words[2 * i + 1] ^ lanes_[i]);
  }

  uint64_t lanes_[4] = {kOdd[3], kOdd[2], kOdd[1], kOdd[0]};
};

class Contents {
 public:
  // Gives the file's name, or nothing if it could not be written.
  std::string Store(const void* bytes, size_t size) {
    Digest digest;
    digest.Add(static_cast<const uint8_t*>(bytes), size);
    const std::string name = digest.Text();
    std::lock_guard lock(mutex_);
    if (stored_.count(name)) return name;
    const std::string path = settings.folder + "/" + name, part = path + "." + std::to_string(getpid());
    FILE* file = std::fopen(part.c_str(), "wbe");
    if (!file) return "";
    const bool isWhole = std::fwrite(bytes, 1, size, file) == size;
    if (std::fclose(file) || !isWhole || std::rename(part.c_str(), path.c_str())) {
      std::remove(part.c_str());
      return "";
    }
    stored_.insert(name);
    bytes_ += size;
    return name;
  }

  std::string Store(const std::string& text) { return Store(text.data(), text.size()); }
  uint64_t bytes() const { return bytes_; }

 private:
  std::mutex mutex_;
  std::unordered_set<std::string> stored_;
  std::atomic<uint64_t> bytes_ = 0;
};

inline Contents& contents = *new Contents;

}  // namespace recorder
