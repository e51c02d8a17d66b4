clverdict_library(text)
