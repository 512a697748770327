#include "read/read_ahead.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>

#include "base/joining_thread.h"
#include "read/limits.h"

namespace forelink {
namespace {

constexpr std::size_t kBatches = 4;
constexpr std::size_t kEventsPerBatch = 512;

struct Event {
  Paper paper;
  /// Any event but a paper is stored as the call that delivers it.
  std::function<void(PaperSink&)> other;
};

struct Batch {
  /// The events are reused, so that copying a paper seldom allocates.
  std::vector<Event> events{kEventsPerBatch};
  std::size_t size = 0;
  std::size_t bytes = 0;
  bool is_last = false;
};

struct Stopped : std::exception {};

/// g++ 12's std::counting_semaphore can miss a wake-up.
class Semaphore {
 public:
  explicit Semaphore(std::size_t count) : count_(count) {}

  void acquire() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return count_ > 0; });
    --count_;
  }
  void release() {
    const std::scoped_lock lock(mutex_);
    ++count_;
    changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t count_;
};

class Pipe : public PaperSink {
 public:
  void paper(const Paper& paper) override {
    Event& event = next_event();
    event.paper = paper;
    event.other = nullptr;
    batch().bytes += paper.title.size() + paper.abstract.size() +
                     (paper.terms ? paper.terms->size() * sizeof(GivenTerm) : 0);
  }
  void deletion(const std::string& pmid, int version) override {
    next_event().other = [=](PaperSink& sink) { sink.deletion(pmid, version); };
  }
  void broken(std::size_t line, std::string_view problem) override {
    next_event().other = [line, held = std::string(problem)](PaperSink& sink) { sink.broken(line, held); };
  }
  void warning(const Message& text) override {
    next_event().other = [text](PaperSink& sink) { sink.warning(text); };
  }
  void note(std::string_view text) override {
    next_event().other = [held = std::string(text)](PaperSink& sink) { sink.note(held); };
  }
  void years_are_estimates() override { next_event().other = &PaperSink::years_are_estimates; }

  void produce(const std::function<void(PaperSink&)>& read) {
    try {
      read(*this);
    } catch (const Stopped&) {
      return;
    } catch (...) {
      failure_ = std::current_exception();
    }
    batch().is_last = true;
    filled_.release();
  }

  void consume(PaperSink& sink) {
    for (std::size_t k = 0;; k = (k + 1) % kBatches) {
      filled_.acquire();
      Batch& ready = batches_[k];
      for (const Event& event : std::span(ready.events).first(ready.size))
        event.other ? event.other(sink) : sink.paper(event.paper);
      if (ready.is_last) break;
      if (ready.bytes > 2 * kMebibyte) ready = {};
      ready.size = ready.bytes = 0;
      free_.release();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  void stop() {
    stopped_ = true;
    free_.release();
  }

 private:
  Batch& batch() { return batches_[filling_]; }

  Event& next_event() {
    if (batch().size == kEventsPerBatch || batch().bytes > kMebibyte) {
      filled_.release();
      free_.acquire();
      if (stopped_) throw Stopped();
      filling_ = (filling_ + 1) % kBatches;
    }
    return batch().events[batch().size++];
  }

  std::array<Batch, kBatches> batches_;
  std::size_t filling_ = 0;
  Semaphore filled_{0};
  Semaphore free_{kBatches - 1};
  std::atomic<bool> stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void read_ahead(const std::function<void(PaperSink&)>& read, PaperSink& sink) {
  Pipe pipe;
  const JoiningThread reader([&] { pipe.produce(read); });
  try {
    pipe.consume(sink);
  } catch (...) {
    pipe.stop();
    throw;
  }
}

}  // namespace forelink
