find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clverdict ${sources})
target_link_libraries(clverdict PRIVATE clverdict_page clverdict_pipeline clverdict_program clverdict_report
                                        clverdict_repro CLI11::CLI11)
add_dependencies(clverdict clverdict-driver clverdict-reference)
# Parsing a command line is slow to optimise and gains nothing from it.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS CLVERDICT_VERSION="${PROJECT_VERSION}")
