clverdict_test(model runner clverdict_model)
