find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

clverdict_test(numeric reference clverdict_numeric ${MPFR_LIBRARY} ${GMP_LIBRARY})
