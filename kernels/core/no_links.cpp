// For a build without NCCL.
#include <stdexcept>

#include "kernels/core/links.hpp"

namespace squall {

bool has_links() { return false; }

Links::Key make_link_key() { throw std::runtime_error("this build has no NCCL"); }

std::unique_ptr<Links> open_links(const Links::Key& /*key*/, int /*rank*/, int /*ranks*/) {
  throw std::logic_error("links need a key");
}

}  // namespace squall
