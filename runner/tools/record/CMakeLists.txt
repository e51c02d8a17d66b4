add_subdirectory(layer)

clverdict_library(record clverdict_recording fmt::fmt)
clverdict_optimise_lightly(clverdict_record)
