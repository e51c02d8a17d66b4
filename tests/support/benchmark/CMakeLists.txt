# For scripts/benchmark.
add_executable(clverdict-baselines baselines.cpp piglit_launch.cpp)
target_link_libraries(clverdict-baselines PRIVATE clverdict_session)
add_dependencies(clverdict-baselines clverdict-driver clverdict-reference)
