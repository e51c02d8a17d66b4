clverdict_library(bench clverdict_builtins clverdict_session)
# Its time goes in the workers.
clverdict_optimise_lightly(clverdict_bench)
target_link_libraries(clverdict_bench PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(google)
add_dependencies(clverdict_bench clverdict-benchmark)
