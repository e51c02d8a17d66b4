clverdict_library(device clverdict_base)

add_subdirectory(worker)
