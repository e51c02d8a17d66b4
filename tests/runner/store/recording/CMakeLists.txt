clverdict_test(recording runner clverdict_recording)
target_compile_definitions(recording_test PRIVATE CLVERDICT_FIXTURES="${PROJECT_SOURCE_DIR}/tests/support/fixtures")
