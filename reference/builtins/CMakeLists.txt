find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

clverdict_library(builtins clverdict_numeric fmt::fmt ${MPFR_LIBRARY} ${GMP_LIBRARY})
clverdict_keep_roundings(clverdict_builtins)
