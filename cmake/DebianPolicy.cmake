# cpack runs this on the files that it has staged, to give them what Debian's policy asks of a package.
cmake_policy(VERSION 3.25)
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(doc ${prefix}/share/doc/clverdict)

# The packages that this one depends on put their libraries on the loader's path.
file(GLOB_RECURSE programs ${prefix}/lib*/clverdict/clverdict*)
foreach(program IN LISTS programs)
  file(RPATH_REMOVE FILE ${program})
endforeach()

file(WRITE ${doc}/copyright
     "Copyright: the clverdict project\n\n"
     "clverdict is under the Apache License 2.0. Debian has its text in\n"
     "/usr/share/common-licenses/Apache-2.0.\n")

set(ENV{LC_ALL} C)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog
     "clverdict (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
     "  * CHANGELOG.md in this folder lists what is new.\n\n"
     " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
file(CHMOD ${doc}/copyright ${doc}/changelog PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

file(GLOB_RECURSE man_pages ${prefix}/clverdict.1)
execute_process(COMMAND gzip --best --no-name ${doc}/changelog ${man_pages} COMMAND_ERROR_IS_FATAL ANY)
