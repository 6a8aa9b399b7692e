// The hooks of programs, kernels and launches.
#pragma once

#include <sys/uio.h>

#include "descriptions.h"
#include "headers.h"
#include "hook.h"
#include "snapshots.h"

namespace recorder {

struct MakesProgram : NoHook {
  void After(Call& call, Id, uint32_t count, void* texts, void* lengths) {
    if (call.status) return;
    const auto program = std::make_shared<Program>();
    for (uint32_t i = 0; i < count; i++) {
      const char* text = static_cast<const char**>(texts)[i];
      const size_t length = lengths ? static_cast<size_t*>(lengths)[i] : 0;
      program->source.append(text, length ? strnlen(text, length) : std::strlen(text));
    }
    call.outcome.Add("text", contents.Store(program->source));
    programs->Add(call.made, program);
  }
};

struct Builds : NoHook {
  void NoteHeaders(Call& call, Id program, const char* options, std::map<std::string, std::string> given = {}) {
    if (const auto known = programs->Find(program))
      call.given.Add("headers", Headers(options, given).Of(known->source));
  }
  template <class... Args>
  void After(Call& call, Id program, Args...) {
    if (programs->Find(program)) DescribeBuild(call, program);
  }
};

struct BuildsWhole : Builds {
  void Note(Call& call, Id program, uint32_t, const Id*, const char* options, void*, void*) {
    NoteHeaders(call, program, options);
  }
};

struct Compiles : Builds {
  void Note(Call& call, Id program, uint32_t, const Id*, const char* options, uint32_t count, const Id* headers,
            void* names, void*, void*) {
    std::map<std::string, std::string> given;
    for (uint32_t i = 0; headers && names && i < count; i++)
      if (const auto header = programs->Find(headers[i])) given[static_cast<const char**>(names)[i]] = header->source;
    NoteHeaders(call, program, options, given);
  }
};

struct Links : NoHook {
  template <class... Args>
  void After(Call& call, Args...) {
    if (call.made) DescribeBuild(call, call.made);
  }
};

// Kernels.

struct MakesKernel : NoHook {
  void After(Call& call, Id, const char*) {
    if (!call.status) call.outcome.Add("kernels", std::vector{AddKernel(call.made)});
  }
};

struct ClonesKernel : NoHook {
  void After(Call& call, Id original) {
    if (call.status) return;
    call.outcome.Add("kernels", std::vector{AddKernel(call.made)});
    if (const auto known = kernels->Find(original)) kernels->Find(call.made)->memories = known->memories;
  }
};

struct MakesKernels : NoHook {
  uint32_t count = 0;
  void Before(Call&, Id&, uint32_t&, void*&, void*& made) { made = made ? made : &count; }
  void After(Call& call, Id, uint32_t, void* handles, void* made) {
    std::vector<Fields> described;
    for (uint32_t i = 0; !call.status && handles && i < *static_cast<uint32_t*>(made); i++)
      described.push_back(AddKernel(static_cast<Id*>(handles)[i]));
    call.outcome.Add("kernels", described);
  }
};

inline void SetMemory(const Call& call, Id kernel, uint32_t index, Id memory) {
  const auto known = kernels->Find(kernel);
  if (call.status || !known) return;
  std::lock_guard lock(known->mutex);
  known->memories[index] = memories->Find(memory);
}

struct SetsArgument : NoHook {
  // No device takes more, and a wrong size must not make the recorder read past the value.
  static constexpr size_t kLongest = 1 << 15, kVector = 16;
  Id handle = nullptr;
  void Before(Call& call, Id&, uint32_t&, size_t& size, void*& value) {
    if (!value) return;
    cl::Bytes bytes(size <= kLongest ? size : 0);
    const iovec into{bytes.data(), bytes.size()}, from{value, bytes.size()};
    if (size <= kVector) std::copy_n(static_cast<uint8_t*>(value), size, bytes.begin());
    else if (process_vm_readv(getpid(), &into, 1, &from, 1, 0) != static_cast<ssize_t>(size)) bytes.clear();
    if (size == sizeof(Id)) std::memcpy(&handle, value, size);
    call.outcome.Add("value", Hex(bytes.data(), bytes.size()));
  }
  void After(Call& call, Id kernel, uint32_t index, size_t, void*) { SetMemory(call, kernel, index, handle); }
};

struct SetsSharedPointer : NoHook {
  void After(Call& call, Id kernel, uint32_t index, void*) { SetMemory(call, kernel, index, nullptr); }
};

struct Launches : NoHook {
  static inline std::atomic<uint64_t> count;
  std::shared_ptr<Kernel> known;
  std::vector<Subject> subjects;
  const char* leftOut = nullptr;
  std::vector<Id> reads;

  const char* WhyLeftOut(uint64_t number) {
    if (!settings.launchBytes) return "size";
    if (!known) return "unread";
    if (!settings.WantsKernel(known->name)) return "kernel";
    if (!settings.WantsLaunch(number)) return "number";
    subjects = SubjectsOf(*known);
    uint64_t bytes = 0;
    for (const Subject& subject : subjects) bytes += subject.memory->bytes;
    if (bytes > settings.launchBytes) return "size";
    return contents.bytes() + 2 * bytes > settings.totalBytes ? "total" : nullptr;
  }

  template <class... Args>
  void Note(Call& call, Id, Id kernel, Args...) {
    known = kernels->Find(kernel);
    leftOut = WhyLeftOut(++count);
    if (leftOut) call.given.Add("leftOut", std::string_view(leftOut));
  }

  template <class... Args>
  void Before(Call& call, Args&...) {
    if (leftOut) return;
    reads = snapshots.Take(call, "before", subjects, call.waits);
    call.waits.insert(call.waits.end(), reads.begin(), reads.end());
  }

  template <class... Args>
  void After(Call& call, Id queue, Id kernel, Args...) {
    if (!leftOut && !call.status) {
      // A kernel that kills the process has still been accepted.
      log.Amend(call.number, Fields().Add("status", 0));
      for (Id read : snapshots.Take(call, "after", subjects, {call.event})) reads.push_back(read);
    }
    for (Id read : reads) cl::ReleaseEvent.Try(read);
    if (const auto onto = call.status && known ? queues->Find(queue) : nullptr)
      DescribeGroups(call, kernel, onto->device);
  }
};

}  // namespace recorder
