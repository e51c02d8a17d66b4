# Finds Clang and LLVM, and defines clverdict_clang: their shared libraries, with their headers.
#
# A plain find_package(LLVM) takes one exact version or else the first that it meets, which may be too old or have no
# Clang. So we ask it for all that it can see, choose, and load only that one. Clang's own package is of no use: it
# demands every tool of Clang.

set(CLVERDICT_LLVM_VERSION "" CACHE STRING "The major version of Clang and LLVM, from 16. By default the newest")

# Sets RESULT to the folders of the LLVM packages that find_package sees with the given options, newest first, each
# as VERSION=FOLDER.
function(clverdict_list_llvms result)
  # No LLVM has this version, so each is considered and none is loaded.
  find_package(LLVM 0.1 CONFIG QUIET ${ARGN})
  set(found "")
  foreach(version file IN ZIP_LISTS LLVM_CONSIDERED_VERSIONS LLVM_CONSIDERED_CONFIGS)
    file(REAL_PATH ${file} file)
    cmake_path(GET file PARENT_PATH folder)
    list(APPEND found ${version}=${folder})
  endforeach()
  list(SORT found COMPARE NATURAL ORDER DESCENDING)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sets RESULT to the packages that may be used, best first.
function(clverdict_llvm_candidates result)
  get_directory_property(programs CACHE_VARIABLES)
  list(FILTER programs INCLUDE REGEX "^LLVM_CONFIG_[0-9]+$")
  if(CLVERDICT_LLVM_VERSION)
    list(FILTER programs INCLUDE REGEX "_${CLVERDICT_LLVM_VERSION}$")
  endif()
  set(named ${LLVM_ROOT} $ENV{LLVM_ROOT})
  if(LLVM_DIR)
    set(named ${LLVM_DIR})
  elseif(programs AND NOT named)
    list(GET programs 0 program)
    execute_process(COMMAND ${${program}} --cmakedir OUTPUT_VARIABLE named OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()

  set(given_folder "$CACHE{LLVM_DIR}")
  if(named)
    clverdict_list_llvms(candidates PATHS ${named} NO_DEFAULT_PATH)
  else()
    clverdict_list_llvms(users NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
    clverdict_list_llvms(all)
    set(candidates ${users} ${all})
  endif()
  # Each search has overwritten it.
  set(LLVM_DIR "${given_folder}" CACHE PATH "The folder of LLVMConfig.cmake. By default it is searched for" FORCE)
  list(REMOVE_DUPLICATES candidates)
  set(${result} ${candidates} PARENT_SCOPE)
endfunction()

# Sets LLVM_DIR, clang_library and CLVERDICT_CLANG_HEADERS from the first candidate that is complete.
function(clverdict_choose_llvm)
  clverdict_llvm_candidates(candidates)
  set(refusals "")
  foreach(candidate IN LISTS candidates)
    string(REGEX MATCH "^([0-9]*)[^=]*=(.*)" candidate "${candidate}")
    set(major ${CMAKE_MATCH_1})
    set(folder ${CMAKE_MATCH_2})
    cmake_path(SET libraries NORMALIZE ${folder}/../..)
    set(library ${libraries}libclang-cpp${CMAKE_SHARED_LIBRARY_SUFFIX})
    file(GLOB base_header ${libraries}clang/${major}/include/opencl-c-base.h
         ${libraries}../lib/clang/${major}/include/opencl-c-base.h)
    list(POP_BACK base_header header)
    if(NOT major GREATER_EQUAL 16)
      set(refusal "is too old")
    elseif(CLVERDICT_LLVM_VERSION AND NOT major EQUAL CLVERDICT_LLVM_VERSION)
      set(refusal "is not CLVERDICT_LLVM_VERSION, ${CLVERDICT_LLVM_VERSION}")
    elseif(NOT EXISTS ${libraries}../include/clang/Frontend/CompilerInstance.h)
      set(refusal "lacks Clang's C++ headers")
    elseif(NOT EXISTS ${library})
      set(refusal "lacks ${library}")
    elseif(NOT header)
      set(refusal "lacks Clang's opencl-c-base.h")
    else()
      cmake_path(GET header PARENT_PATH headers)
      cmake_path(NORMAL_PATH headers)
      set(CLVERDICT_CLANG_HEADERS ${headers} PARENT_SCOPE)
      set(clang_library ${library} PARENT_SCOPE)
      set(LLVM_DIR ${folder} PARENT_SCOPE)
      return()
    endif()
    string(APPEND refusals "\n  LLVM ${major} in ${folder} ${refusal}")
  endforeach()
  message(FATAL_ERROR "No complete Clang and LLVM, version 16 or later, was found. docs/install.md lists the "
                      "packages, and -DLLVM_ROOT=PREFIX names an installation.${refusals}")
endfunction()

block(PROPAGATE CLVERDICT_CLANG_HEADERS LLVM_VERSION_MAJOR LLVM_TOOLS_BINARY_DIR)
  clverdict_choose_llvm()
  # If this target exists, the package does not import its own, which demand every library and tool of LLVM.
  add_library(LLVMSupport INTERFACE IMPORTED)
  find_package(LLVM CONFIG REQUIRED)
  message(STATUS "Using Clang and LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")
  find_library(llvm_library NAMES LLVM LLVM-${LLVM_VERSION_MAJOR} PATHS ${LLVM_LIBRARY_DIRS}
               NO_DEFAULT_PATH NO_CACHE REQUIRED)

  add_library(clverdict_clang INTERFACE)
  target_include_directories(clverdict_clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(clverdict_clang INTERFACE ${clang_library} ${llvm_library})
  # conda's LLVM needs the newer libstdc++ that lies beside it.
  target_link_directories(clverdict_clang INTERFACE ${LLVM_LIBRARY_DIRS})
  # Their inline code must agree with the libraries: no assertions, and no allocator that poisons memory.
  target_compile_definitions(clverdict_clang INTERFACE NDEBUG)
  target_compile_options(clverdict_clang INTERFACE $<$<BOOL:${CLVERDICT_SANITIZE}>:-fno-sanitize=address,vptr>)
endblock()
