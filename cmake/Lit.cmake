# The target check-clverdict, with the settings that LLVM's own check targets have.
set(LLVM_EXTERNAL_LIT "" CACHE FILEPATH "The lit that check-clverdict runs. By default it is searched for")
set(LLVM_LIT_ARGS -sv CACHE STRING "The options that check-clverdict gives to lit")

add_custom_target(check-clverdict
                  COMMAND ${CMAKE_COMMAND} "-Dlit=${LLVM_EXTERNAL_LIT}" "-Doptions=${LLVM_LIT_ARGS}"
                          "-Dllvm_tools=${LLVM_TOOLS_BINARY_DIR}" "-Dbuild=${PROJECT_BINARY_DIR}"
                          -P ${CMAKE_CURRENT_LIST_DIR}/RunLit.cmake
                  COMMENT "Running the corpus with lit" USES_TERMINAL VERBATIM)
add_dependencies(check-clverdict clverdict)
