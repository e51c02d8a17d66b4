add_library(clverdict_mutants MODULE layer.cpp mutations.cpp tokens.cpp)
target_include_directories(clverdict_mutants PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(clverdict_mutants PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
