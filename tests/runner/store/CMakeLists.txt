clverdict_test(store runner clverdict_report)
