# Compiler settings, and the two kinds of target that every folder uses.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Most of a build goes on library headers, so each target is compiled as one file. No two sources of a target may give
# the same name to different things.
option(CMAKE_UNITY_BUILD "Compile each target as one file: faster from scratch, slower after an edit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD)
  # GCC takes an included source for a header.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

# The reference relies on each host operation rounding once, as written.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CLVERDICT_WERROR)
  add_compile_options(-Werror)
endif()
if(CLVERDICT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# The .cpp files below the current folder, apart from those of a folder that has its own CMakeLists.txt.
function(clverdict_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS CMakeLists.txt)
  list(REMOVE_ITEM lists ${CMAKE_CURRENT_LIST_FILE})
  set(own)
  foreach(source IN LISTS sources)
    list(APPEND own ${source})
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      cmake_path(IS_PREFIX folder ${source} is_inside)
      if(is_inside)
        list(REMOVE_ITEM own ${source})
      endif()
    endforeach()
  endforeach()
  set(${result} ${own} PARENT_SCOPE)
endfunction()

# clverdict_library(NAME [libraries...]): the sources of the current folder, as clverdict_NAME.
function(clverdict_library name)
  clverdict_sources(sources)
  add_library(clverdict_${name} STATIC ${sources})
  target_include_directories(clverdict_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(clverdict_${name} PUBLIC ${ARGN})
endfunction()

# For a target whose own code takes little of a run's time: -O1 compiles sooner.
function(clverdict_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# GCC 12 drops the rounding in (double)(float)x where it makes one vector of two such conversions.
function(clverdict_keep_roundings target)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endfunction()

# clverdict_test(NAME LABEL [libraries...]): the .cpp files of the current folder, as NAME_test.
function(clverdict_test name label)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # Test bodies are slow to optimise and gain nothing from it.
  target_compile_options(${name}_test PRIVATE -O0)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES LABELS ${label})
  # LABEL_tests builds just the tests with this label.
  if(NOT TARGET ${label}_tests)
    add_custom_target(${label}_tests)
  endif()
  add_dependencies(${label}_tests ${name}_test)
endfunction()

# A test that starts the reference's worker must lie beside it.
function(clverdict_test_uses_planner name)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(${name}_test clverdict-reference)
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(clverdict_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
