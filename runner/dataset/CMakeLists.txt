find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CLVERDICT_ZSTD_LIBRARY zstd REQUIRED)
find_path(CLVERDICT_RAPIDJSON_HEADERS rapidjson/reader.h REQUIRED)
# Static, as few systems have it.
find_library(CLVERDICT_MD_LIBRARY NAMES libmd.a md REQUIRED)

add_subdirectory(arrow)

clverdict_library(dataset clverdict_generator clverdict_launch clverdict_process clverdict_text)
target_include_directories(clverdict_dataset SYSTEM PRIVATE ${CLVERDICT_RAPIDJSON_HEADERS})
target_link_libraries(clverdict_dataset PRIVATE clverdict_arrow_protocol LibArchive::LibArchive ZLIB::ZLIB
                                                ${CLVERDICT_ZSTD_LIBRARY} ${CLVERDICT_MD_LIBRARY})
if(TARGET clverdict-arrow)
  add_dependencies(clverdict_dataset clverdict-arrow)
endif()
