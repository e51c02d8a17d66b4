clverdict_library(machine clverdict_program clverdict_builtins)
# At -O2, GCC vectorises no loop that needs a remainder or a test for overlap.
target_compile_options(clverdict_machine PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
