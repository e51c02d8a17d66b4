# Compiles the sources of a target in a few groups, each as one file. Our files are small, and most of their time
# goes on the same templates, which a group instantiates and optimises once.
#
# In a group, a source sees the private names of the others. That could break it, or change which overload it calls.
# So two sources share a group only if neither uses a name that is private to the other, and both have the same
# using-directives. A source that defines a macro stays alone. The names are found by the layout that clang-format
# gives: a declaration at namespace scope starts in the first column.

option(CMAKE_UNITY_BUILD "Compile sources in groups: faster from scratch, slower after an edit" ON)

# The names that TEXT declares in unnamed namespaces, or as static.
function(clverdict_private_names text result)
  string(ASCII 2 open)
  string(ASCII 3 close)
  string(REPLACE "\nnamespace {\n" "${open}\n" text "${text}")
  string(REPLACE "\n}  // namespace\n" "\n${close}\n" text "${text}")
  string(REGEX REPLACE "//[^\n]*|\\[\\[[a-z_]+\\]\\] " "" text "${text}")
  # These end a name as "=" does, and would upset CMake's lists.
  string(REGEX REPLACE "[][;\\]| final| : " "=" text "${text}")
  string(REGEX MATCHALL "${open}[^${close}]*|\nstatic [^\n]*" private "${text}")
  string(REGEX REPLACE "<[^<>\n]*>" " " private "${private}")
  string(REGEX MATCHALL "\n[A-Za-z][^({=;]*" names "${private}")
  list(FILTER names EXCLUDE REGEX "^\n(namespace|using namespace|using enum|static_assert)|::[A-Za-z0-9_~]+ *$")
  list(TRANSFORM names REPLACE "^.*[^A-Za-z0-9_]([A-Za-z0-9_]+) *$" "\\1")
  # Such as TEST.
  list(FILTER names EXCLUDE REGEX "^[A-Z_]+$")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# The unqualified names in TEXT that may be those of functions, types or constants.
function(clverdict_used_names text result)
  string(REGEX REPLACE "//[^\n]*|\"[^\"\n]*\"|(\\.|->|::)[A-Za-z0-9_]+" " " text "${text}")
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[(<]?" names "${text}")
  list(FILTER names INCLUDE REGEX "^k?[A-Z]|[(<]$")
  list(TRANSFORM names REPLACE "[(<]" "")
  list(REMOVE_DUPLICATES names)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Whether the lists with the names FIRST and SECOND have an item in common.
function(clverdict_overlap first second result)
  set(rest ${${first}})
  list(REMOVE_ITEM rest ${${second}})
  string(COMPARE NOTEQUAL "${rest}" "${${first}}" differs)
  set(${result} ${differs} PARENT_SCOPE)
endfunction()

# Puts each source of TARGET in the first group that it fits.
function(clverdict_group_sources target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  set(groups "")
  foreach(source IN LISTS sources)
    file(READ ${source} text)
    if(text MATCHES "\n#define ")
      continue()
    endif()
    clverdict_private_names("${text}" private)
    clverdict_used_names("${text}" used)
    list(APPEND used ${private})
    # What a using-declaration brings in is private too, but any number of sources may bring it in.
    string(REGEX MATCHALL "\nusing [A-Za-z0-9_]+::[A-Za-z0-9_:]+" imported "${text}")
    list(TRANSFORM imported REPLACE "^.*::" "")
    list(REMOVE_ITEM used ${imported})
    list(APPEND private ${imported})
    string(REGEX MATCHALL "\nusing (namespace|enum) [^;]*" directives "${text}")

    list(LENGTH groups chosen)
    foreach(group IN LISTS groups)
      clverdict_overlap(private used_${group} is_used_there)
      clverdict_overlap(used private_${group} uses_theirs)
      if(NOT is_used_there AND NOT uses_theirs AND "${directives}" STREQUAL "${directives_${group}}")
        set(chosen ${group})
        break()
      endif()
    endforeach()
    list(APPEND groups ${chosen})
    list(REMOVE_DUPLICATES groups)
    list(APPEND private_${chosen} ${private})
    list(APPEND used_${chosen} ${used})
    set(directives_${chosen} "${directives}")
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${chosen})
  endforeach()
  set_property(TARGET ${target} PROPERTY UNITY_BUILD_MODE GROUP)
  # An edit may change the groups.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  # GCC takes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Groups the sources of every target in FOLDER and below.
function(clverdict_group_targets folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_grouped ${target} UNITY_BUILD)
    if(is_grouped AND NOT type MATCHES "UTILITY|INTERFACE")
      clverdict_group_sources(${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    clverdict_group_targets(${inner})
  endforeach()
endfunction()

cmake_language(DEFER CALL clverdict_group_targets ${PROJECT_SOURCE_DIR})
