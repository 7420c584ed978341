# What the readers of text files share.
find_package(fmt REQUIRED)

add_library(squall_text STATIC
  ../input/text.cpp
  csv.cpp
  file_format.cpp
  table.cpp
)
target_link_libraries(squall_text PUBLIC squall_options PRIVATE fmt::fmt)
