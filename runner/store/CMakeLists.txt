# Static, so that the binaries need no more than Clang, MPFR and the ICD loader where they run.
find_library(CLVERDICT_SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)

add_subdirectory(recording)

clverdict_library(store clverdict_model clverdict_recording)
target_link_libraries(clverdict_store PRIVATE ${CLVERDICT_SQLITE_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(clverdict_store PRIVATE CLVERDICT_VERSION="${PROJECT_VERSION}")
