#include "io/hdf5/handle.hpp"

#include <charconv>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace squall::hdf5 {

namespace {

std::recursive_mutex& library_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace

Lock::Lock() : lock_(library_mutex()) {
  // HDF5's own clean-up at exit crashes on a file that a full disk kept it from closing.
  [[maybe_unused]] static const herr_t no_clean_up = H5dont_atexit();
  // Errors are thrown, not printed. A thread-safe HDF5 keeps this setting for each thread.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Handle::~Handle() {
  if (id_ < 0) return;
  const Lock lock;
  H5Idec_ref(id_);
}

void Calls::fail(const std::string& cause) const {
  throw std::runtime_error(failure_ + ": " + cause);
}

std::string Calls::last_error() {
  std::string innermost = "HDF5 failed";
  const H5E_walk2_t keep = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    if (error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &innermost);

  // A failed system call is described at length, and only its errno helps a user.
  constexpr std::string_view label = "errno = ";
  const std::size_t at = innermost.rfind(label);
  if (at == std::string::npos) return innermost;
  int code = 0;
  std::from_chars(&innermost[at + label.size()], innermost.data() + innermost.size(), code);
  return std::generic_category().message(code);
}

}  // namespace squall::hdf5
