file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM stem)
  string(REPLACE "test_" "end_to_end_" name ${stem})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${stem}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS end_to_end ENVIRONMENT CLVERDICT_BUILD=${PROJECT_BINARY_DIR}
                                          SKIP_REGULAR_EXPRESSION "Ran 0 tests[^\n]*\n+OK \\(skipped")
endforeach()
