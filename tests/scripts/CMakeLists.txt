add_test(NAME layers COMMAND Python3::Interpreter -B -m unittest -v test_layers
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME findings COMMAND Python3::Interpreter -B -m unittest -v test_findings
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME figures COMMAND Python3::Interpreter -B -m unittest -v test_figures
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
