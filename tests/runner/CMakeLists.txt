clverdict_test(runner runner clverdict_pipeline clverdict_report)
# Beside the reference's worker, which it starts.
set_target_properties(runner_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(runner_test clverdict-reference)
