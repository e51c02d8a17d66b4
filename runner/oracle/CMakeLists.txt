clverdict_library(oracle clverdict_process)

add_subdirectory(worker)
