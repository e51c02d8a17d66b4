find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
# Static, so that the binaries need no more than Clang, MPFR and the ICD loader where they run.
find_library(CLVERDICT_NETTLE_LIBRARY NAMES libnettle.a nettle REQUIRED)

clverdict_library(base cereal::cereal nlohmann_json::nlohmann_json Threads::Threads)
target_link_libraries(clverdict_base PRIVATE ${CLVERDICT_NETTLE_LIBRARY})
