clverdict_test(store runner clverdict_report)

add_subdirectory(recording)
