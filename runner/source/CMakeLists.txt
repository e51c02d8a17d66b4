find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CLVERDICT_ZSTD_LIBRARY zstd REQUIRED)
find_path(CLVERDICT_RAPIDJSON_HEADERS rapidjson/reader.h REQUIRED)

# libarchive is static, as few systems have it, though all have its parts. Without its static library, or one of
# those parts, the shared one serves.
set(archive LibArchive::LibArchive)
set(archive_parts)
foreach(part libarchive.a nettle acl lzma bz2)
  find_library(CLVERDICT_ARCHIVE_PART_${part} ${part})
  list(APPEND archive_parts ${CLVERDICT_ARCHIVE_PART_${part}})
endforeach()
if(NOT archive_parts MATCHES NOTFOUND)
  set(archive ${archive_parts})
endif()

add_subdirectory(table/arrow)
add_subdirectory(templates/tool)

clverdict_library(source clverdict_search clverdict_store)
target_include_directories(clverdict_source SYSTEM PRIVATE ${CLVERDICT_RAPIDJSON_HEADERS}
                                                            ${LibArchive_INCLUDE_DIRS})
target_link_libraries(clverdict_source PRIVATE clverdict_arrow_protocol clverdict_planner ${archive} ZLIB::ZLIB
                                                ${CLVERDICT_ZSTD_LIBRARY} clverdict_re2)
if(TARGET clverdict-arrow)
  add_dependencies(clverdict_source clverdict-arrow)
endif()
