#include "solver/parallel/mpi_ranks.hpp"

#include "solver/errors.hpp"

#ifdef SQUALL_MPI

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

namespace squall {
namespace {

using namespace std::chrono_literals;
using Timer = std::chrono::steady_clock;

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(fmt::format("MPI failed: {}", text.data()));
}

// A call on many requests only says that some failed; the cause is in their statuses.
void check(int status, std::span<const MPI_Status> of_requests) {
  for (const MPI_Status& request : of_requests) {
    if (status == MPI_ERR_IN_STATUS && request.MPI_ERROR != MPI_ERR_PENDING)
      check(request.MPI_ERROR);
  }
  check(status);
}

// An error in a form that can be sent to other ranks. Its kind is the exit code that it leads to.
struct Fault {
  enum class Kind : std::uint8_t { none = 0, machine = 1, input = 2, diverged = 3 };
  Kind kind = Kind::none;
  std::string message;

  Fault() = default;
  Fault(const std::exception_ptr& error, int rank) : kind(Kind::machine) {
    try {
      std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
      message = "out of memory";
    } catch (const std::exception& cause) {
      if (dynamic_cast<const InputError*>(&cause) != nullptr) kind = Kind::input;
      if (dynamic_cast<const Diverged*>(&cause) != nullptr) kind = Kind::diverged;
      message = cause.what();
    }
    if (rank > 0) message = fmt::format("rank {}: {}", rank, message);
  }
};

std::exception_ptr error_of(Fault::Kind kind, const std::string& message) {
  if (kind == Fault::Kind::input) return std::make_exception_ptr(InputError(message));
  if (kind == Fault::Kind::diverged) return std::make_exception_ptr(Diverged(message));
  return std::make_exception_ptr(std::runtime_error(message));
}

// A duplicate of MPI_COMM_WORLD, whose messages match no others. It lasts until MPI_Finalize.
MPI_Comm copy_of_world() {
  MPI_Comm copy = MPI_COMM_NULL;
  check(MPI_Comm_dup(MPI_COMM_WORLD, &copy));
  return copy;
}

// MPI's own waits spin. This one sleeps between polls, and returns false after `patience`.
bool doze_until_done(std::span<MPI_Request> requests, Timer::duration patience) {
  const auto began = Timer::now();
  std::vector<MPI_Status> statuses(requests.size());
  for (int done = 0;;) {
    check(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, statuses.data()),
          statuses);
    const auto waited = Timer::now() - began;
    if (done != 0 || waited > patience) return done != 0;
    if (waited > 100us) std::this_thread::sleep_for(100us);
  }
}

// The MPI communicators of one thread.
class Channel : public Ranks {
 public:
  Channel() {
    check(MPI_Comm_rank(work_, &rank_));
    check(MPI_Comm_size(work_, &size_));
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] Ranks& background() override { return *this; }

  void gather_all(std::span<const std::byte> mine, std::span<std::byte> all) override {
    if (!std::in_range<int>(mine.size()))
      throw std::length_error("MPI cannot gather 2 GiB from a rank");
    const int bytes = static_cast<int>(mine.size());
    std::array<MPI_Request, 1> request{};
    check(MPI_Iallgather(mine.data(), bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, work_,
                         request.data()));
    wait_for(request);
  }

  void start(std::span<const Message> sends, std::span<const Message> receives) override {
    for (const Message& message : receives) post(MPI_Irecv, message);
    for (const Message& message : sends) post(MPI_Isend, message);
  }

  void finish() override {
    wait_for(requests_);
    requests_.clear();
  }

  void agree(const std::exception_ptr& mine) override {
    const Fault fault = mine ? Fault(mine, rank_) : Fault();
    const std::vector<Fault::Kind> kinds = gather(fault.kind);
    const auto first =
        std::ranges::find_if(kinds, [](Fault::Kind kind) { return kind != Fault::Kind::none; });
    if (first == kinds.end()) return;
    agreed_.push_back(error_of(*first, gather(fault.message)[first - kinds.begin()]));
    std::rethrow_exception(agreed_.back());
  }

  [[noreturn]] void fail(const std::exception_ptr& mine) override {
    if (std::ranges::count(agreed_, mine) > 0) std::rethrow_exception(mine);
    const Fault fault(mine, rank_);
    // Lower ranks give up sooner, so that one message appears even if several have failed.
    const auto patience = 3s + 10000ms * rank_ / size_;
    if (fault.kind == Fault::Kind::machine) {
      std::this_thread::sleep_for(patience);
    } else {
      std::array<MPI_Request, 1> request{};
      check(MPI_Ibarrier(failures_, request.data()));
      if (doze_until_done(request, patience)) agree(mine);
    }
    std::fprintf(stderr, "error: %s\n", fault.message.c_str());
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(fault.kind));
    std::_Exit(static_cast<int>(fault.kind));
  }

 private:
  virtual void wait_for(std::span<MPI_Request> requests) {
    doze_until_done(requests, Timer::duration::max());
  }

  // MPI counts in int, so a long message goes in parts.
  template <class Call>
  void post(const Call& call, const Message& message) {
    constexpr std::size_t longest = std::size_t{1} << 30U;
    for (std::size_t at = 0; at < message.data.size(); at += longest) {
      const int bytes = static_cast<int>(std::min(longest, message.data.size() - at));
      check(call(&message.data[at], bytes, MPI_BYTE, message.peer, 0, work_,
                 &requests_.emplace_back()));
    }
  }

  MPI_Comm work_ = copy_of_world();
  MPI_Comm failures_ = copy_of_world();
  int rank_ = 0;
  int size_ = 1;
  std::vector<MPI_Request> requests_;
  std::vector<std::exception_ptr> agreed_;  // all so far, as cleaning up may raise a second
};

// The solver thread's Channel. It finalises MPI, and owns the background thread's Channel.
class World final : public Channel {
 public:
  World() = default;
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // A launcher kills all ranks when one fails, so none exits before the leader prints the error.
  ~World() override {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }

  [[nodiscard]] Ranks& background() override { return background_; }

 private:
  void wait_for(std::span<MPI_Request> requests) override {
    std::vector<MPI_Status> statuses(requests.size());
    check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), statuses.data()),
          statuses);
  }

  Channel background_;
};

}  // namespace

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  check(MPI_Get_library_version(text.data(), &length));
  const std::string whole = text.data();
  std::string name = whole.substr(0, whole.find_first_of(",\n"));
  std::ranges::replace(name, '\t', ' ');  // MPICH has one before its number
  return name;
}

// The tool interface lists the library's components, of which s1 and s2 speak PMI-1 and PMI-2.
bool open_mpi_has_slurm_pmi() {
  int threads = 0;
  if (MPI_T_init_thread(MPI_THREAD_MULTIPLE, &threads) != MPI_SUCCESS) return false;
  int index = 0;
  const bool found = MPI_T_category_get_index("opal_pmix_s2", &index) == MPI_SUCCESS ||
                     MPI_T_category_get_index("opal_pmix_s1", &index) == MPI_SUCCESS;
  MPI_T_finalize();
  return found;
}

std::unique_ptr<Ranks> join_mpi() {
  int threads = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threads));
  check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  if (threads < MPI_THREAD_MULTIPLE) {
    MPI_Finalize();
    throw std::runtime_error(mpi_library() + " lacks MPI_THREAD_MULTIPLE, which output needs");
  }
  return std::make_unique<World>();
}

}  // namespace squall

#else

namespace squall {

std::string mpi_library() { return ""; }

bool open_mpi_has_slurm_pmi() { return false; }

std::unique_ptr<Ranks> join_mpi() { throw InputError("this build has no MPI"); }

}  // namespace squall

#endif
