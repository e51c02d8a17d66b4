clverdict_test(templates runner clverdict_source clverdict_frontend)
target_compile_definitions(templates_test PRIVATE TEMPLATES="${PROJECT_SOURCE_DIR}/corpus/templates")

# Also fails when a builtin has no case.
add_test(NAME coverage_table
         COMMAND bash -o pipefail -c "\"$0\" coverage corpus/templates/* | diff docs/builtins.md -"
                 $<TARGET_FILE:clverdict-corpus>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(coverage_table PROPERTIES LABELS runner)
