clverdict_test(plan reference clverdict_plan)
