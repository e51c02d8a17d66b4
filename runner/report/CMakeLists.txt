find_package(nlohmann_json REQUIRED)

clverdict_library(report clverdict_text)
target_link_libraries(clverdict_report PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_definitions(clverdict_report PRIVATE CLVERDICT_VERSION="${PROJECT_VERSION}")
