clverdict_test(base runner clverdict_base)
