clverdict_library(numeric)
