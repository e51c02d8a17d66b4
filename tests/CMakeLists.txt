find_package(GTest REQUIRED)

if(CLVERDICT_BUILTINS_ONLY)
  add_subdirectory(numeric)
  add_subdirectory(builtins)
else()
  clverdict_add_folders()
endif()
