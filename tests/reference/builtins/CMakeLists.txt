clverdict_test(builtins reference clverdict_builtins)

# Apart from the rest, so that the sanitised and the emulated runs keep to a sample.
if(NOT CLVERDICT_BUILTINS_ONLY)
  add_test(NAME every_half COMMAND builtins_test --gtest_filter=*.EveryHalf/*)
  set_tests_properties(every_half PROPERTIES LABELS exhaustive ENVIRONMENT CLVERDICT_EXHAUSTIVE=1
                                             FAIL_REGULAR_EXPRESSION "Running 0 tests")
endif()
