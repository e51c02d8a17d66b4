find_package(OpenCL REQUIRED)

# Drivers load an LLVM of their own, so this executable must not link the reference.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clverdict-driver ${sources})
target_link_libraries(clverdict-driver PRIVATE clverdict_device OpenCL::OpenCL ${CMAKE_DL_LIBS})
# See no_sync.cpp and no_litter.cpp.
target_link_options(clverdict-driver PRIVATE LINKER:--export-dynamic-symbol=fsync,--export-dynamic-symbol=fdatasync
                                             LINKER:--export-dynamic-symbol=fopen64)
