clverdict_test(patterns runner clverdict_source clverdict_frontend clverdict_judge)
target_compile_definitions(patterns_test PRIVATE CORPUS="${PROJECT_SOURCE_DIR}/corpus")
