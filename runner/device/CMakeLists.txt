clverdict_library(device clverdict_process)

add_subdirectory(worker)
