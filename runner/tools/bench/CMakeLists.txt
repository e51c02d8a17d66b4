clverdict_library(bench clverdict_builtins clverdict_session)
target_link_libraries(clverdict_bench PRIVATE ${CMAKE_DL_LIBS})
# Its time goes in the workers.
target_compile_options(clverdict_bench PRIVATE -O0)

add_subdirectory(google)
add_dependencies(clverdict_bench clverdict-benchmark)
