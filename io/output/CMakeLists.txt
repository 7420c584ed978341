# The files of an output folder.
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(squall_output STATIC
  buffer_pool.cpp
  cell_file.cpp
  checkpoint.cpp
  checksum.cpp
  earlier_flow.cpp
  field_file.cpp
  files.cpp
  folder_lock.cpp
  hdf5_file.cpp
  hdf5_handle.cpp
  interpolation.cpp
  job_queue.cpp
  monitor_file.cpp
  monitor_reader.cpp
  packed_rows.cpp
  profiles.cpp
  records.cpp
  report_file.cpp
  run_folder.cpp
  run_output.cpp
  shared_file.cpp
  slices.cpp
  snapshot_series.cpp
  source_record.cpp
  statistics_files.cpp
  xdmf.cpp
)
target_include_directories(squall_output SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(squall_output
  PUBLIC squall_solver Threads::Threads
  PRIVATE hdf5::hdf5 hdf5::hdf5_hl fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)

if(HDF5_IS_PARALLEL)  # it serves as well as the serial one, but its header includes MPI's
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(squall_output PRIVATE MPI::MPI_CXX)
endif()
