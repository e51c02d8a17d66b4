find_path(CLVERDICT_TOML_HEADERS toml++/toml.h REQUIRED)

clverdict_library(report clverdict_device clverdict_judge clverdict_planner clverdict_source clverdict_store)
clverdict_optimise_lightly(clverdict_report)
target_include_directories(clverdict_report SYSTEM PRIVATE ${CLVERDICT_TOML_HEADERS})
target_link_libraries(clverdict_report PRIVATE fmt::fmt clverdict_re2)

find_package(ZLIB REQUIRED)

# The page's style and scripts go into page.html, and that into the program.
file(GLOB scripts CONFIGURE_DEPENDS page/assets/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/assets/page.html page/assets/page.css ${scripts})
set(script "")
foreach(path IN LISTS scripts)
  file(READ ${path} text)
  string(APPEND script "${text}\n")
endforeach()
file(READ page/assets/page.css style)
file(READ page/assets/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page_text.cpp @ONLY CONTENT
     "namespace clv::report {\nextern const char* const kPageText = R\"embedded(@page@)embedded\";\n}\n")

# So do the findings and the baselines, by which faults are recognised.
set(results ${PROJECT_SOURCE_DIR}/results)
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${results} ${results}/findings/*.toml ${results}/*/baseline.csv)
set(files "")
foreach(name IN LISTS names)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${results}/${name})
  file(READ ${results}/${name} text)
  string(APPEND files "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_results.cpp @ONLY CONTENT
     "#include <map>\n#include <string>\nnamespace clv::report {
std::map<std::string, std::string> shippedResults() { return {\n@files@}; }\n}\n")

# Apart from the rest, so that a change to the page or the findings is quick to build.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp ${CMAKE_CURRENT_BINARY_DIR}/shipped_results.cpp)
set_source_files_properties(${embedded} findings/findings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(clverdict_report PRIVATE ${embedded})
target_link_libraries(clverdict_report PRIVATE ZLIB::ZLIB)
