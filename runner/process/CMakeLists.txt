find_package(cereal REQUIRED)
find_package(Threads REQUIRED)

clverdict_library(process clverdict_text cereal::cereal Threads::Threads)
