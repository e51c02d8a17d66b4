find_package(nlohmann_json REQUIRED)
# Static, so that the binaries need no more than Clang, MPFR and the ICD loader where they run.
find_library(CLVERDICT_MD_LIBRARY NAMES libmd.a md REQUIRED)

clverdict_library(dataset clverdict_generator clverdict_launch clverdict_text)
target_link_libraries(clverdict_dataset PRIVATE nlohmann_json::nlohmann_json ${CLVERDICT_MD_LIBRARY})
