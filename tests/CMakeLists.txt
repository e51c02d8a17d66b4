find_package(GTest REQUIRED)

clverdict_add_folders()
