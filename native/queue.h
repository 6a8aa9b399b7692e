// A command queue with a thread of its own, since even enqueueing blocks on some drivers.
// JavaScript records commands and submits them as a batch, which costs one hop to that thread and one back.
// Only launches that are over sooner than those hops would be are waited for on the spot.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>

#include "batch.h"
#include "context.h"

// A batch that the queue's thread is to see to its end.
struct Errand {
  Batch batch;
  Napi::Promise::Deferred deferred;
};

// How the submitting thread may wait for a batch itself.
struct Patience {
  Clock::duration length;
  // A CPU driver's threads may be waiting for this very core.
  bool yields;
  // For the times of as many commands as may be waited for.
  Napi::BigUint64Array times;
};

// Runs batches in order. It lives until it is closed and they are all settled, or until Node shuts down.
class QueueThread {
 public:
  static std::shared_ptr<QueueThread> Start(Napi::Env env, Shared queue, cl::Id device) {
    auto self = std::make_shared<QueueThread>();
    self->replies_ = Replies::New(
        env, "OpenCL queue", 0, 1, self.get(),
        [self](Napi::Env, void*, QueueThread*) {
          self->Close();
          self->thread_.join();
        },
        static_cast<void*>(nullptr));
    self->replies_.Unref(env);
    self->id_ = queue->id;
    self->thread_ = std::thread(&QueueThread::Serve, self.get(), std::move(queue), device);
    return self;
  }

  // Gives the milliseconds that the batch took if it has ended well on the spot, and otherwise a promise of its result.
  Napi::Value Submit(Napi::Env env, Batch batch, Patience patience) {
    const bool fits = 4 * batch.Size() <= patience.times.ElementLength();
    if (patience.length.count() > 0 && fits && unsettled_ == 0 && runsApart_ && batch.IsLight()) {
      batch.Enqueue(id_);
      if (!batch.HasFailed() && batch.EndsWithin(patience.length, patience.yields))
        return OnTheSpot(env, batch, patience);
    }
    auto errand = std::make_unique<Errand>(Errand{std::move(batch), Napi::Promise::Deferred(env)});
    const Napi::Promise promise = errand->deferred.Promise();
    // Only a queue with work under way keeps the process alive.
    if (unsettled_++ == 0) replies_.Ref(env);
    Change([&] { waiting_.push_back(std::move(errand)); });
    return promise;
  }

  // A number for the command that the device has yet to begin though its turn has come, or 0.
  size_t Waiting() {
    std::lock_guard lock(mutex_);
    const auto place = awaited_ ? awaited_->Waiting() : std::nullopt;
    return place ? commandsBefore_ + *place + 1 : 0;
  }

  void Close() {
    Change([&] { closed_ = true; });
  }

 private:
  static Napi::Value OnTheSpot(Napi::Env env, Batch& batch, Patience patience) {
    batch.Collect(0);
    batch.CopyTimes(patience.times.Data());
    if (!batch.HasFailed()) return Napi::Number::New(env, batch.Milliseconds());
    const Napi::Promise::Deferred failed(env);
    failed.Resolve(batch.Result(env));
    return failed.Promise();
  }

  static void Reply(Napi::Env env, Napi::Function, QueueThread* self, Errand* done) {
    const std::unique_ptr<Errand> errand(done);
    if (!env) return;
    if (--self->unsettled_ == 0) self->replies_.Unref(env);
    try {
      errand->deferred.Resolve(errand->batch.Result(env));
    } catch (const Napi::Error&) {
      // The worker thread that owns this queue is being terminated, so nobody waits for the batch.
    }
  }
  using Replies = Napi::TypedThreadSafeFunction<QueueThread, Errand, Reply>;

  template <class Edit>
  void Change(Edit edit) {
    {
      std::lock_guard lock(mutex_);
      edit();
      hasWork_ = true;
    }
    changed_.notify_one();
  }

  std::unique_ptr<Errand> Next() {
    // In a loop of launches the next batch comes sooner than a sleeping thread would wake.
    const auto lingerUntil = Clock::now() + std::chrono::microseconds(100);
    while (!hasWork_ && Clock::now() < lingerUntil) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return hasWork_.load(); });
    if (waiting_.empty()) return nullptr;
    auto errand = std::move(waiting_.front());
    waiting_.pop_front();
    hasWork_ = closed_ || !waiting_.empty();
    return errand;
  }

  int32_t Await(const Batch& batch) {
    std::unique_lock lock(mutex_);
    awaited_ = &batch;
    lock.unlock();
    const int32_t status = cl::Finish.Try(id_);
    lock.lock();
    awaited_ = nullptr;
    commandsBefore_ += batch.Size();
    return status;
  }

  void Serve(Shared queue, cl::Id device) {
    // Oclgrind's check for uninitialised values crashes on a thread that has made no context of its own.
    const Shared own = std::getenv("OCLGRIND_UNINITIALIZED") ? NewContext(device) : nullptr;
    while (auto errand = Next()) {
      Batch& batch = errand->batch;
      batch.Enqueue(id_);
      if (!runsApart_ && batch.IsLight() && batch.IsUnderWay()) runsApart_ = true;
      batch.Collect(Await(batch));
      if (replies_.NonBlockingCall(errand.get()) != napi_ok) return;
      errand.release();
    }
    queue.reset();
    replies_.Release();
  }

  cl::Id id_ = nullptr;
  // A flush has been seen to return ahead of its kernel. Some drivers run kernels in the caller's thread instead.
  std::atomic<bool> runsApart_{false};
  Replies replies_;
  std::thread thread_;
  size_t unsettled_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::unique_ptr<Errand>> waiting_;
  const Batch* awaited_ = nullptr;
  size_t commandsBefore_ = 0;
  bool closed_ = false;
  // Written under the mutex, and polled without it.
  std::atomic<bool> hasWork_{false};
};

// What a queue's handle holds.
struct Queue {
  ~Queue() {
    if (thread) thread->Close();
  }
  std::shared_ptr<QueueThread> thread;
  std::vector<Command> recorded;
};

// The queue is the first argument of every call that records a command.
inline void Record(Call call, std::function<cl::Id(cl::Id queue)> enqueue, bool isLight = false) {
  Held<Queue>(call[0])->recorded.push_back({std::move(enqueue), isLight});
}

inline Napi::Value CreateQueue(Call call) {
  constexpr uint64_t kProfiling = 2;
  const Shared context = Held(call[0]);
  const cl::Id id = cl::CreateCommandQueue(context->id, Held(call[1])->id, kProfiling);
  auto queue = std::make_shared<Queue>();
  queue->thread =
      QueueThread::Start(call.Env(), std::make_shared<Object>(id, cl::ReleaseCommandQueue, context), Held(call[1])->id);
  return ToJs(call.Env(), queue);
}

inline Napi::Value WaitingCommand(Call call) {
  return Napi::Number::New(call.Env(), static_cast<double>(Held<Queue>(call[0])->thread->Waiting()));
}

inline void YieldCore(Call) { std::this_thread::yield(); }

inline Napi::Value Submit(Call call) {
  const auto queue = Held<Queue>(call[0]);
  const std::chrono::duration<double, std::milli> length(call[1].As<Napi::Number>().DoubleValue());
  const Patience patience{std::chrono::duration_cast<Clock::duration>(length), call[2].As<Napi::Boolean>(),
                          call[3].As<Napi::BigUint64Array>()};
  return queue->thread->Submit(call.Env(), Batch(std::exchange(queue->recorded, {})), patience);
}
