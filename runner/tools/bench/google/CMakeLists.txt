find_package(benchmark REQUIRED)

# Google Benchmark has no static library in Debian, and each release has a name of its own. As a module, it
# is needed by no other command.
add_library(clverdict-benchmark MODULE harness.cpp)
target_include_directories(clverdict-benchmark PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(clverdict-benchmark
                           PRIVATE BENCHMARK_HAS_UNITS=$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>)
target_link_libraries(clverdict-benchmark PRIVATE benchmark::benchmark)
set_target_properties(clverdict-benchmark PROPERTIES PREFIX "" BUILD_RPATH "$ORIGIN"
                                                     LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

# With a copy of the library, the build folder can be taken to another machine.
get_target_property(kind benchmark::benchmark TYPE)
if(kind STREQUAL SHARED_LIBRARY)
  add_custom_command(TARGET clverdict-benchmark POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:benchmark::benchmark>
                             ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/$<TARGET_SONAME_FILE_NAME:benchmark::benchmark>)
endif()
