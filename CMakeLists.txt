cmake_minimum_required(VERSION 3.25)
project(clverdict VERSION 0.1.0 LANGUAGES C CXX)

option(CLVERDICT_WERROR "Treat compiler warnings as errors" OFF)
option(CLVERDICT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests, if GoogleTest and Python are found" ON)
option(CLVERDICT_BUILTINS_ONLY "Build only the value domain and the builtins, which need no Clang or OpenCL" OFF)

include(cmake/Targets.cmake)

find_package(fmt REQUIRED)

if(CLVERDICT_BUILTINS_ONLY)
  add_subdirectory(reference/numeric)
  add_subdirectory(reference/builtins)
else()
  include(cmake/Llvm.cmake)
  include(cmake/Re2.cmake)
  add_subdirectory(reference)
  add_subdirectory(runner)
  include(cmake/Lit.cmake)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
