# A program of its own, as the coverage table needs the front end, and with it Clang.
add_executable(clverdict-corpus main.cpp coverage.cpp)
target_link_libraries(clverdict-corpus PRIVATE clverdict_source clverdict_frontend)
