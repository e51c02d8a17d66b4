clverdict_library(device clverdict_model)

add_subdirectory(worker)
