clverdict_test(judge runner clverdict_judge)
