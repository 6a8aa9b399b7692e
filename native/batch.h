// Commands that go to the driver together, and what became of each.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "values.h"

using Clock = std::chrono::steady_clock;

struct Command {
  // Returns the command's event. What it captures lives until the command has ended.
  std::function<cl::Id(cl::Id queue)> enqueue;
  // Enqueueing it has nothing to compile, copy or wait for.
  bool isLight = false;
  cl::Id event = nullptr;
  // Queued, submitted, started and ended, in nanoseconds.
  std::array<uint64_t, 4> times{};
  std::optional<cl::Status> failure{};
};

class Batch {
 public:
  explicit Batch(std::vector<Command> commands) : commands_(std::move(commands)) {}

  size_t Size() const { return commands_.size(); }

  bool IsLight() const {
    return !commands_.empty() &&
           std::all_of(commands_.begin(), commands_.end(), [](const Command& command) { return command.isLight; });
  }

  // Does nothing the second time.
  void Enqueue(cl::Id queue) {
    if (start_) return;
    start_ = Clock::now();
    for (Command& command : commands_) Attempt(command, [&] { command.event = command.enqueue(queue); });
    cl::Flush.Try(queue);
  }

  bool IsUnderWay() const { return LastStatus() > 0; }

  // The place of the command whose turn it is, if the device has yet to begin it.
  std::optional<size_t> Waiting() const {
    for (size_t i = 0; i < commands_.size(); i++) {
      const int32_t status = StatusOf(commands_[i].event);
      if (status > 0) return status == kRunning ? std::nullopt : std::optional(i);
    }
    return std::nullopt;
  }

  // Whether all of it has ended, and well, within that time from its start.
  bool EndsWithin(Clock::duration patience, bool yields) const {
    int32_t status;
    while ((status = LastStatus()) > 0 && Clock::now() - *start_ < patience) {
      if (yields) std::this_thread::yield();
    }
    return status == 0;
  }

  // `finished` is the status of the wait for it.
  void Collect(int32_t finished) {
    ms_ = std::chrono::duration<double, std::milli>(Clock::now() - *start_).count();
    for (Command& command : commands_) {
      // A kernel's fault shows here, and explains whatever the commands after it reported.
      if (finished != 0) command.failure = cl::Status{cl::Finish.name, finished};
      if (!command.failure) Attempt(command, [&] { ReadEvent(command); });
      if (command.event) cl::ReleaseEvent.Try(command.event);
      command.enqueue = nullptr;
    }
  }

  double Milliseconds() const { return ms_; }

  bool HasFailed() const {
    return std::any_of(commands_.begin(), commands_.end(),
                       [](const Command& each) { return each.failure.has_value(); });
  }

  void CopyTimes(uint64_t* to) const {
    for (const Command& command : commands_) to = std::copy(command.times.begin(), command.times.end(), to);
  }

  // Four times for each command, a sparse array of errors, and how long the driver took.
  Napi::Object Result(Napi::Env env) const {
    auto times = Napi::BigUint64Array::New(env, 4 * commands_.size());
    CopyTimes(times.Data());
    auto errors = Napi::Array::New(env);
    for (uint32_t i = 0; i < commands_.size(); i++) {
      if (commands_[i].failure) errors[i] = ToJs(env, *commands_[i].failure);
    }
    auto result = Napi::Object::New(env);
    result["times"] = times;
    result["errors"] = errors;
    result["ms"] = ms_;
    return result;
  }

 private:
  static constexpr uint32_t kExecutionStatus = 0x11D3, kTimeQueued = 0x1280;
  static constexpr int32_t kRunning = 1;

  template <class Step>
  static void Attempt(Command& command, Step step) {
    try {
      step();
    } catch (const cl::Status& status) {
      command.failure = status;
    }
  }

  // Above 0 while it is under way, and below 0 if it has failed.
  static int32_t StatusOf(cl::Id event) {
    int32_t status = -1;
    if (event) cl::GetEventInfo.Try(event, kExecutionStatus, sizeof status, &status, nullptr);
    return status;
  }

  int32_t LastStatus() const { return StatusOf(commands_.empty() ? nullptr : commands_.back().event); }

  static void ReadEvent(Command& command) {
    for (uint32_t i = 0; i < command.times.size(); i++) {
      uint64_t& time = command.times[i];
      const int32_t code = cl::GetEventProfilingInfo.Try(command.event, kTimeQueued + i, sizeof time, &time, nullptr);
      if (code == 0) continue;
      // A command that has failed has no times.
      const auto status = cl::GetEventInfo.As<int32_t>(command.event, kExecutionStatus);
      throw status < 0 ? cl::Status{cl::Finish.name, status} : cl::Status{cl::GetEventProfilingInfo.name, code};
    }
  }

  std::vector<Command> commands_;
  std::optional<Clock::time_point> start_;
  double ms_ = 0;
};
