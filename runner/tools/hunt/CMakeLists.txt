clverdict_library(hunt clverdict_report clverdict_session clverdict_program clverdict_repro)
# Its time goes in the workers.
target_compile_options(clverdict_hunt PRIVATE -O0)
