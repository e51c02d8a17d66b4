# Clang's and LLVM's shared libraries, with their headers. LLVM's own CMake package would demand
# every library and tool that it exports.
set(CLVERDICT_LLVM_VERSION 16 CACHE STRING "The major version of Clang and LLVM: 16 to 19")
find_program(LLVM_CONFIG_${CLVERDICT_LLVM_VERSION} llvm-config-${CLVERDICT_LLVM_VERSION} REQUIRED)
foreach(folder includedir libdir bindir)
  execute_process(COMMAND ${LLVM_CONFIG_${CLVERDICT_LLVM_VERSION}} --${folder} OUTPUT_VARIABLE llvm_${folder}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(CLANG_LIBRARY_${CLVERDICT_LLVM_VERSION} clang-cpp PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_library(LLVM_LIBRARY_${CLVERDICT_LLVM_VERSION} LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
set(CLVERDICT_CLANG_HEADERS ${llvm_libdir}/clang/${CLVERDICT_LLVM_VERSION}/include CACHE INTERNAL "")
set(CLVERDICT_LLVM_TOOLS ${llvm_bindir} CACHE INTERNAL "")

# Embedded, so that the program runs where Clang's resource folder is absent.
set(base_header ${CLVERDICT_CLANG_HEADERS}/opencl-c-base.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${base_header})
file(READ ${base_header} base_header_text)
file(CONFIGURE OUTPUT opencl_c_base.inc CONTENT "R\"header(@base_header_text@)header\"\n" @ONLY)

add_library(clverdict_clang INTERFACE)
target_include_directories(clverdict_clang SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(clverdict_clang INTERFACE ${CLANG_LIBRARY_${CLVERDICT_LLVM_VERSION}}
                                                ${LLVM_LIBRARY_${CLVERDICT_LLVM_VERSION}})
# Their inline code must agree with the libraries: no assertions, and no allocator that poisons memory.
target_compile_definitions(clverdict_clang INTERFACE NDEBUG)
target_compile_options(clverdict_clang INTERFACE $<$<BOOL:${CLVERDICT_SANITIZE}>:-fno-sanitize=address,vptr>)

clverdict_library(frontend clverdict_program clverdict_builtins)
target_include_directories(clverdict_frontend SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clverdict_frontend PRIVATE clverdict_clang)
# Most of a compilation's time goes in Clang's own library.
target_compile_options(clverdict_frontend PRIVATE -O1)
