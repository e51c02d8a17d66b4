clverdict_library(repro clverdict_pipeline clverdict_launch)
# Its time goes in the workers.
target_compile_options(clverdict_repro PRIVATE -O0)
