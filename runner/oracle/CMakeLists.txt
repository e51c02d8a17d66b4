find_library(CLVERDICT_ZSTD_LIBRARY zstd REQUIRED)

clverdict_library(oracle clverdict_process)
target_link_libraries(clverdict_oracle PRIVATE clverdict_store ${CLVERDICT_ZSTD_LIBRARY})

add_subdirectory(worker)
