find_package(CLI11 REQUIRED)

# Parsing a command line is slow to optimise and gains nothing from it. It is linked last, so that its
# unoptimised copies of the standard library's templates are not the ones that the linker keeps.
add_library(clverdict_command_line STATIC command_line.cpp)
target_include_directories(clverdict_command_line PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(clverdict_command_line PRIVATE CLI11::CLI11)
target_compile_options(clverdict_command_line PRIVATE -O0)
target_compile_definitions(clverdict_command_line PRIVATE CLVERDICT_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/command_line\\.cpp$")
add_executable(clverdict ${sources})
target_link_libraries(clverdict PRIVATE clverdict_report clverdict_repro clverdict_sweep clverdict_hunt
                                        clverdict_bench clverdict_command_line)
add_dependencies(clverdict clverdict-driver clverdict-reference)
