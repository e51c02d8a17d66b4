# Only Highway's headers: Debian has no static library, and all that the shared one adds is the choice of a target.
find_path(CLVERDICT_HIGHWAY_HEADERS hwy/highway.h REQUIRED)

clverdict_library(sweep clverdict_builtins clverdict_session)
target_include_directories(clverdict_sweep SYSTEM PRIVATE ${CLVERDICT_HIGHWAY_HEADERS})
# Highway includes it once for each instruction set.
set_source_files_properties(simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
