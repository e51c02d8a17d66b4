find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clverdict ${sources})
target_link_libraries(clverdict PRIVATE clverdict_report clverdict_repro clverdict_sweep clverdict_hunt
                                        clverdict_bench clverdict_record CLI11::CLI11)
target_compile_definitions(clverdict PRIVATE CLVERDICT_VERSION="${PROJECT_VERSION}")
clverdict_optimise_lightly(clverdict)
add_dependencies(clverdict clverdict-driver clverdict-reference clverdict-record)
