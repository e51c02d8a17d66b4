clverdict_library(dataset)
