#include "io/report/image.hpp"

#include <png.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <stdexcept>

namespace squall::report {
namespace {

std::string base64(std::span<const std::uint8_t> bytes) {
  using namespace boost::archive::iterators;
  using Digits = base64_from_binary<transform_width<const std::uint8_t*, 6, 8>>;
  const std::string digits(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return digits + std::string((4 - digits.size() % 4) % 4, '=');
}

}  // namespace

std::string png_url(const Image& image, std::span<const Colour> palette) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.pixels.size() / image.width;
  png.format = PNG_FORMAT_RGB_COLORMAP;
  png.colormap_entries = palette.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<std::uint8_t> bytes(size);
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0,
                                palette.data()) == 0) {
    throw std::runtime_error(std::string("cannot make a picture: ") + png.message);
  }
  return "data:image/png;base64," + base64(std::span(bytes).first(size));
}

}  // namespace squall::report
