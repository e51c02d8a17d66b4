clverdict_library(repro clverdict_session clverdict_search)
# Its time goes in the workers.
target_compile_options(clverdict_repro PRIVATE -O0)
