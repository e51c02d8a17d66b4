# Runs when check-clverdict is built, so that it finds a lit which was installed after the build was configured.
cmake_policy(VERSION 3.25)

if(NOT lit)
  # Debian keeps it off the PATH.
  find_program(found NAMES lit llvm-lit lit.py NAMES_PER_DIR HINTS "${llvm_tools}" "${llvm_tools}/../build/utils/lit")
  if(NOT found)
    message(FATAL_ERROR "lit was not found. Install it and FileCheck, as Debian's llvm-N-tools does, or configure "
                        "with -DLLVM_EXTERNAL_LIT=PATH.")
  endif()
  set(lit "${found}")
endif()

separate_arguments(options UNIX_COMMAND "${options}")
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH sources)
execute_process(COMMAND "${lit}" "--path=${llvm_tools}" "--param=build=${build}" ${options} "${sources}/corpus"
                COMMAND_ERROR_IS_FATAL ANY)
