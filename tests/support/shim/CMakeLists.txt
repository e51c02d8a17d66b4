add_library(clverdict_shim MODULE shim.cpp)
target_link_libraries(clverdict_shim PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(clverdict_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
