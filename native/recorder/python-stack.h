// Where in a Python script a call was made. The interpreter is looked up in the process, and must be CPython 3.9 or
// later.
#pragma once

#include <dlfcn.h>

#include <map>

#include "log.h"

namespace recorder {

class PythonStacks {
 public:
  // 0 where no Python code is running on this thread.
  uint32_t Current(bool isInPyOpenCl) {
    // Making a frame object can start the collector, which releases OpenCL objects.
    static thread_local bool isWalking = false;
    if (!isPresent_ || isWalking || !IsInitialized()) return 0;
    void* thread = GetThisThreadState();
    // Another library may hold a lock of its own that the thread with the interpreter's lock waits for.
    if (!thread || !(isInPyOpenCl || HoldsLock() || IsAlone(thread))) return 0;
    isWalking = true;
    const int lock = Ensure();
    void* error[3];
    FetchError(&error[0], &error[1], &error[2]);
    const uint32_t id = Name(Walk(thread));
    RestoreError(error[0], error[1], error[2]);
    Release(lock);
    isWalking = false;
    return id;
  }

 private:
  static constexpr size_t kDepth = 16;
  // A code object and a line.
  using Trace = std::vector<std::pair<void*, int>>;

  bool IsAlone(void* thread) { return ThreadHead(MainInterpreter()) == thread && !NextThread(thread); }

  // The frames keep their code objects alive.
  Trace Walk(void* thread) {
    Trace trace;
    for (void* frame = GetFrame(thread); frame;) {
      trace.emplace_back(GetCode(frame), GetLine(frame));
      DecRef(trace.back().first);
      void* caller = trace.size() < kDepth ? GetBack(frame) : nullptr;
      DecRef(frame);
      frame = caller;
    }
    return trace;
  }

  std::string TextOf(void* code, const char* attribute) {
    void* value = GetAttribute(code, attribute);
    const char* bytes = value ? AsUtf8(value) : nullptr;
    const std::string text = bytes ? bytes : "";
    DecRef(value);
    return text;
  }

  uint32_t Name(const Trace& trace) {
    std::lock_guard lock(mutex_);
    const auto [known, isNew] = known_.emplace(trace, known_.size() + 1);
    if (!isNew) return known->second;
    std::vector<Fields> frames;
    for (const auto& [code, line] : trace) {
      // Its address must never come to mean another.
      IncRef(code);
      frames.push_back(
          Fields().Add("file", TextOf(code, "co_filename")).Add("line", line).Add("function", TextOf(code, "co_name")));
    }
    log.Write(Fields().Add("pythonStack", known->second).Add("frames", frames));
    return known->second;
  }

  void* Find(const char* name) {
    void* address = dlsym(RTLD_DEFAULT, name);
    isPresent_ &= address != nullptr;
    return address;
  }

  bool isPresent_ = true;
  std::mutex mutex_;
  std::map<Trace, uint32_t> known_;

#define IMPORT(name, symbol, ...) std::add_pointer_t<__VA_ARGS__> name = reinterpret_cast<decltype(name)>(Find(#symbol))
  IMPORT(IsInitialized, Py_IsInitialized, int());
  IMPORT(GetThisThreadState, PyGILState_GetThisThreadState, void*());
  IMPORT(HoldsLock, PyGILState_Check, int());
  IMPORT(Ensure, PyGILState_Ensure, int());
  IMPORT(Release, PyGILState_Release, void(int));
  IMPORT(MainInterpreter, PyInterpreterState_Main, void*());
  IMPORT(ThreadHead, PyInterpreterState_ThreadHead, void*(void*));
  IMPORT(NextThread, PyThreadState_Next, void*(void*));
  IMPORT(FetchError, PyErr_Fetch, void(void**, void**, void**));
  IMPORT(RestoreError, PyErr_Restore, void(void*, void*, void*));
  IMPORT(GetFrame, PyThreadState_GetFrame, void*(void*));
  IMPORT(GetBack, PyFrame_GetBack, void*(void*));
  IMPORT(GetCode, PyFrame_GetCode, void*(void*));
  IMPORT(GetLine, PyFrame_GetLineNumber, int(void*));
  IMPORT(GetAttribute, PyObject_GetAttrString, void*(void*, const char*));
  IMPORT(AsUtf8, PyUnicode_AsUTF8, const char*(void*));
  IMPORT(IncRef, Py_IncRef, void(void*));
  IMPORT(DecRef, Py_DecRef, void(void*));
#undef IMPORT
};

inline PythonStacks& pythonStacks = *new PythonStacks;

}  // namespace recorder
