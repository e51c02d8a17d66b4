clverdict_test(repro runner clverdict_repro)
