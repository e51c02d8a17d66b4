# Embedded, so that the program runs where Clang's resource folder is absent.
set(base_header ${CLVERDICT_CLANG_HEADERS}/opencl-c-base.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${base_header})
file(READ ${base_header} base_header_text)
file(CONFIGURE OUTPUT opencl_c_base.inc CONTENT "R\"header(@base_header_text@)header\"\n" @ONLY)

clverdict_library(frontend clverdict_program clverdict_builtins)
target_include_directories(clverdict_frontend SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clverdict_frontend PRIVATE clverdict_clang)
# Most of a compilation's time goes in Clang's own library.
clverdict_optimise_lightly(clverdict_frontend)
