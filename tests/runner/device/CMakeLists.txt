clverdict_test(device runner clverdict_device)
# It starts the driver's worker, so it must lie beside it.
set_target_properties(device_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(device_test clverdict-driver)
