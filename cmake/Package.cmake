# The Debian package that `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Not the Arrow reader: it needs a conda environment, on which no package can depend.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} clverdict core /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)

set(CPACK_PACKAGE_CONTACT "" CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
# Debian requires an address. This one is in a domain that is reserved to lead nowhere.
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "The clverdict project")
endif()
if(NOT CPACK_PACKAGE_CONTACT MATCHES "<.+@.+>")
  set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_CONTACT} <nobody@clverdict.invalid>")
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianPolicy.cmake)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL conformance suite that judges any kernel")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "clverdict works out how to launch an OpenCL C kernel, computes every result
that the specification allows, runs the kernel on each device, and says
whether the driver stayed inside. It comes with a corpus of kernels.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps misses the scripts' interpreter, and LLVM, which it reaches through a link in a -dev package.
# Clang's OpenCL header is compiled in.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, llvm-${LLVM_VERSION_MAJOR}-tools, slurm-client")

# A source package would take in the build folders: `git archive` does that job.
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
