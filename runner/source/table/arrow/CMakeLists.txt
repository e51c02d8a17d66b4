clverdict_library(arrow_protocol clverdict_base)

# Only these two libraries are taken from the prefix. find_package(Arrow) would bring its whole environment.
set(CLVERDICT_ARROW "" CACHE PATH "A prefix with Apache Arrow's libarrow and libparquet")
find_path(arrow_headers parquet/file_reader.h HINTS ${CLVERDICT_ARROW} PATH_SUFFIXES include NO_CACHE)
find_library(arrow_library arrow HINTS ${CLVERDICT_ARROW} PATH_SUFFIXES lib NO_CACHE)
find_library(parquet_library parquet HINTS ${CLVERDICT_ARROW} PATH_SUFFIXES lib NO_CACHE)
if(NOT arrow_headers OR NOT arrow_library OR NOT parquet_library)
  message(STATUS "Apache Arrow was not found: clverdict will not read Arrow or Parquet files")
  # One from an earlier build would be out of date.
  file(REMOVE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/clverdict-arrow)
  return()
endif()

cmake_path(GET arrow_library PARENT_PATH arrow_folder)
add_library(clverdict_apache_arrow INTERFACE)
target_include_directories(clverdict_apache_arrow SYSTEM INTERFACE ${arrow_headers})
target_link_libraries(clverdict_apache_arrow INTERFACE ${parquet_library} ${arrow_library})
# conda's Arrow needs conda's newer libstdc++, whatever LD_LIBRARY_PATH a driver asks for.
target_link_directories(clverdict_apache_arrow INTERFACE ${arrow_folder})
target_link_options(clverdict_apache_arrow INTERFACE LINKER:--disable-new-dtags)

add_subdirectory(worker)
