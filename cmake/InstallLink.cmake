# Runs while installing, when the prefix and DESTDIR are known.
cmake_policy(VERSION 3.25)

# clverdict_link(LINK TARGET): a relative link. Each path is absolute, or relative to the prefix.
function(clverdict_link link target)
  foreach(name link target)
    if(NOT IS_ABSOLUTE "${${name}}")
      set(${name} "${CMAKE_INSTALL_PREFIX}/${${name}}")
    endif()
    # A folder on the way may itself be a link, as /bin often is.
    cmake_path(GET ${name} PARENT_PATH folder)
    file(MAKE_DIRECTORY "$ENV{DESTDIR}${folder}")
    file(REAL_PATH "$ENV{DESTDIR}${folder}" ${name}_folder)
    cmake_path(GET ${name} FILENAME ${name}_name)
  endforeach()
  file(RELATIVE_PATH way "${link_folder}" "${target_folder}/${target_name}")
  # A packager may give two of the folders one place.
  if(way STREQUAL link_name)
    return()
  endif()
  message(STATUS "Linking: $ENV{DESTDIR}${link}")
  file(CREATE_LINK "${way}" "${link_folder}/${link_name}" SYMBOLIC)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${link}" PARENT_SCOPE)
endfunction()
