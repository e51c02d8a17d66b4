clverdict_add_folders()
