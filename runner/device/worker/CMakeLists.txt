find_package(cereal REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

# What the worker shares with clverdict. It links none of our other libraries: drivers load an LLVM of their own,
# and CLVERDICT_WORKER_ONLY builds it for machines that have nothing but OpenCL.
file(GLOB shared CONFIGURE_DEPENDS ../../base/process/*.cpp)
add_library(clverdict_worker_base STATIC ${shared} ../../base/text.cpp ../driver_sandbox.cpp ../launcher/messages.cpp
                                         ../local_slot.cpp ../protocol.cpp ../variables.cpp)
target_include_directories(clverdict_worker_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(clverdict_worker_base PUBLIC cereal::cereal Threads::Threads)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  target_compile_definitions(clverdict_worker_base PUBLIC _FILE_OFFSET_BITS=64)
  # GCC notes each use of a type that it passed otherwise before version 7.
  target_compile_options(clverdict_worker_base PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clverdict-driver ${sources})
target_link_libraries(clverdict-driver PRIVATE clverdict_worker_base OpenCL::OpenCL ${CMAKE_DL_LIBS})
# See no_sync.cpp and no_litter.cpp.
target_link_options(clverdict-driver PRIVATE LINKER:--export-dynamic-symbol=fsync,--export-dynamic-symbol=fdatasync
                                             LINKER:--export-dynamic-symbol=fopen64)
