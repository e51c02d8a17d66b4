clverdict_test(sweep runner clverdict_sweep)
set_source_files_properties(made_up_devices.cpp PROPERTIES COMPILE_OPTIONS -O2)
