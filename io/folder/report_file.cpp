#include "io/folder/report_file.hpp"

#include <fstream>
#include <string>

namespace squall {

bool is_squalls_report(const std::filesystem::path& file) {
  std::string head(256, '\0');
  std::ifstream(file).read(head.data(), std::ssize(head));
  return head.find(report_mark) != std::string::npos;
}

void remove_report(const std::filesystem::path& folder) {
  if (is_squalls_report(report_in(folder))) std::filesystem::remove(report_in(folder));
}

}  // namespace squall
