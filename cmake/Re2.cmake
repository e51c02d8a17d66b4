# Defines clverdict_re2.

find_path(CLVERDICT_RE2_HEADERS re2/re2.h REQUIRED)
# Static like the other small libraries, unless it is a later RE2, which brings Abseil along.
file(STRINGS ${CLVERDICT_RE2_HEADERS}/re2/re2.h abseil_includes REGEX "include \"absl/")
if(NOT abseil_includes)
  find_library(CLVERDICT_RE2_LIBRARY libre2.a)
endif()
find_library(CLVERDICT_RE2_LIBRARY re2 REQUIRED)

add_library(clverdict_re2 INTERFACE)
target_include_directories(clverdict_re2 SYSTEM INTERFACE ${CLVERDICT_RE2_HEADERS})
target_link_libraries(clverdict_re2 INTERFACE ${CLVERDICT_RE2_LIBRARY})
