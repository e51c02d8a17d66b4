# Static, as for the store.
find_library(CLVERDICT_ZLIB_LIBRARY NAMES libz.a z REQUIRED)

# The page's style and scripts go into page.html, and that into the program.
file(GLOB scripts CONFIGURE_DEPENDS assets/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/page.html assets/page.css ${scripts})
set(script "")
foreach(path IN LISTS scripts)
  file(READ ${path} text)
  string(APPEND script "${text}\n")
endforeach()
file(READ assets/page.css style)
file(READ assets/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page_text.cpp @ONLY CONTENT
     "namespace clv::page {\nextern const char* const kPageText = R\"embedded(@page@)embedded\";\n}\n")

clverdict_library(page clverdict_builtins clverdict_process clverdict_store clverdict_text)
target_sources(clverdict_page PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
target_link_libraries(clverdict_page PRIVATE ${CLVERDICT_ZLIB_LIBRARY})
