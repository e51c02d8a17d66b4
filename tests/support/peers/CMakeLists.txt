# Built on request.
add_executable(clverdict-compare-oclgrind EXCLUDE_FROM_ALL compare_oclgrind.cpp)
target_link_libraries(clverdict-compare-oclgrind PRIVATE clverdict_device clverdict_frontend clverdict_search)
add_dependencies(clverdict-compare-oclgrind clverdict-driver)
