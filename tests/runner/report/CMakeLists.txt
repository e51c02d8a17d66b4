clverdict_test(report runner clverdict_report)
