// The process's log: a JSON object a line. It is a mapped file, so a line survives a crash and costs no system call.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstring>
#include <ctime>
#include <mutex>
#include <string_view>
#include <type_traits>

#include "settings.h"

namespace recorder {

// In nanoseconds.
inline uint64_t Now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ull + time.tv_nsec;
}

inline std::string Hex(const void* bytes, size_t size) {
  std::string text;
  for (size_t i = 0; i < size; i++)
    for (int shift : {4, 0}) text += "0123456789abcdef"[static_cast<const uint8_t*>(bytes)[i] >> shift & 15];
  return text;
}

// Text that needs no allocation while it is as short as a call's. A std::string would double what a call costs.
class ShortText {
 public:
  ShortText& operator+=(std::string_view part) {
    if (size_ + part.size() <= sizeof near_) {
      std::memcpy(near_ + size_, part.data(), part.size());
    } else {
      if (far_.empty()) far_.assign(near_, size_);
      far_ += part;
    }
    size_ += part.size();
    return *this;
  }

  operator std::string_view() const { return {far_.empty() ? near_ : far_.data(), size_}; }
  bool empty() const { return !size_; }

 private:
  char near_[320];
  size_t size_ = 0;
  std::string far_;
};

// The members of a JSON object.
class Fields {
 public:
  // Leaves its room as it is, where `= default` would have `Fields()` clear it.
  Fields() {}

  template <class T>
  Fields& Add(std::string_view name, const T& value) {
    Name(name);
    Put(value);
    return *this;
  }

  template <class T>
  Fields& Add(std::string_view name, const T* items, size_t count) {
    Name(name);
    PutAll(items, count);
    return *this;
  }

  Fields& Add(const Fields& more) {
    if (!text_.empty() && !more.text_.empty()) text_ += ",";
    text_ += more.text_;
    return *this;
  }

  std::string_view text() const { return text_; }

 private:
  void Name(std::string_view name) { ((text_ += text_.empty() ? "\"" : ",\"") += name) += "\":"; }

  template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
  void Put(T number) {
    if constexpr (std::is_same_v<T, bool>) {
      text_ += number ? "true" : "false";
    } else {
      char digits[24];
      text_ += std::string_view(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
    }
  }

  void Put(void* address) { Put(reinterpret_cast<uintptr_t>(address)); }
  void Put(const Fields& object) { ((text_ += "{") += object.text_) += "}"; }

  void Put(std::string_view text) {
    text_ += "\"";
    const auto isSpecial = [](char each) { return each == '"' || each == '\\' || static_cast<uint8_t>(each) < ' '; };
    for (size_t plain; (plain = std::find_if(text.begin(), text.end(), isSpecial) - text.begin()) < text.size();) {
      (text_ += text.substr(0, plain)) += "\\u00" + Hex(&text[plain], 1);
      text.remove_prefix(plain + 1);
    }
    text_ += text;
    text_ += "\"";
  }

  template <class T>
  void Put(const std::vector<T>& items) {
    PutAll(items.data(), items.size());
  }

  template <class T>
  void PutAll(const T* items, size_t count) {
    text_ += "[";
    for (size_t i = 0; i < count; i++) {
      if (i) text_ += ",";
      Put(items[i]);
    }
    text_ += "]";
  }

  ShortText text_;
};

// False before the drivers are wrapped, in a forked child, and once a limit is reached.
inline std::atomic<bool> isRecording;

class Log {
 public:
  bool Open() {
    path_ = settings.folder + "/" + std::to_string(Now()) + "-" + std::to_string(getpid()) + ".log";
    return Grow();
  }

  void Write(const Fields& fields) {
    std::lock_guard lock(mutex_);
    Append(fields);
  }

  // Gives the call's number, which is its place among the lines that begin one.
  uint64_t Begin(const Fields& fields) {
    std::lock_guard lock(mutex_);
    Append(fields);
    if (calls_ + 1 == settings.calls) Stop("calls");
    return calls_++;
  }

  void Amend(uint64_t call, const Fields& fields) { Write(Fields().Add("on", call).Add(fields)); }

 private:
  static constexpr size_t kChunk = 1 << 18;
  static constexpr int kPopulateForWriting = 23;

  // An empty file still fits a full disk.
  void Stop(const char* why) {
    isRecording = false;
    close(open((path_ + ".stopped-" + why).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  }

  // The file is not kept open, since a program may close descriptors that it does not know.
  bool Grow() {
    if (chunk_) munmap(chunk_, kChunk);
    const int file = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    // Writing to a page that the disk has no room for would kill the program.
    const bool hasRoom = file >= 0 && !posix_fallocate(file, size_, kChunk);
    void* pages = hasRoom ? mmap(nullptr, kChunk, PROT_READ | PROT_WRITE, MAP_SHARED, file, size_) : MAP_FAILED;
    close(file);
    chunk_ = pages == MAP_FAILED ? nullptr : static_cast<char*>(pages);
    size_ += kChunk;
    used_ = 0;
    // One fault for all pages costs far less than one for each. Linux knows this advice since 5.14.
    if (chunk_) madvise(chunk_, kChunk, kPopulateForWriting);
    else Stop("disk");
    return chunk_;
  }

  void Append(const Fields& fields) {
    for (std::string_view part : {std::string_view("{"), fields.text(), std::string_view("}\n")}) {
      while (!part.empty() && chunk_ && (used_ < kChunk || Grow())) {
        const size_t length = part.copy(chunk_ + used_, kChunk - used_);
        used_ += length;
        part.remove_prefix(length);
      }
    }
  }

  std::mutex mutex_;
  std::string path_;
  char* chunk_ = nullptr;
  size_t used_ = 0, size_ = 0;
  uint64_t calls_ = 0;
};

inline Log& log = *new Log;

}  // namespace recorder
