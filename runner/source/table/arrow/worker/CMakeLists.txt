add_executable(clverdict-arrow main.cpp ipc.cpp parquet.cpp)
target_link_libraries(clverdict-arrow PRIVATE clverdict_arrow_protocol clverdict_apache_arrow)
