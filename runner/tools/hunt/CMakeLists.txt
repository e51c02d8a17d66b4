clverdict_library(hunt clverdict_report clverdict_session clverdict_program clverdict_repro)
# Its time goes in the workers.
clverdict_optimise_lightly(clverdict_hunt)
