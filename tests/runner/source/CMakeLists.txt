clverdict_test(source runner clverdict_source)
clverdict_test_uses_planner(source)

clverdict_add_folders()
