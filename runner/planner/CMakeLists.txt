find_library(CLVERDICT_ZSTD_LIBRARY zstd REQUIRED)

clverdict_library(planner clverdict_base)
target_link_libraries(clverdict_planner PRIVATE ${CLVERDICT_ZSTD_LIBRARY})
target_compile_definitions(clverdict_planner PRIVATE CLVERDICT_LLVM_MAJOR=${LLVM_VERSION_MAJOR})

add_subdirectory(worker)
