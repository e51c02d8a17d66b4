clverdict_library(repro clverdict_report clverdict_session clverdict_search)
# Its time goes in the workers.
clverdict_optimise_lightly(clverdict_repro)
