find_package(OpenCL REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The code that it shares with the runner is compiled again, since a shared library needs other flags.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB format CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runner/store/recording/*.cpp)
set(shared ${format} ../run_state.cpp ${PROJECT_SOURCE_DIR}/runner/base/digest.cpp
           ${PROJECT_SOURCE_DIR}/runner/base/text.cpp)
add_library(clverdict-record MODULE ${sources} ${shared})
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP layer)
set_source_files_properties(${shared} PROPERTIES UNITY_GROUP shared)
set_target_properties(clverdict-record PROPERTIES UNITY_BUILD_MODE GROUP
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(clverdict-record PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(clverdict-record SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clverdict-record PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clverdict-record PRIVATE nlohmann_json::nlohmann_json ${CLVERDICT_NETTLE_LIBRARY}
                                               Threads::Threads ${CMAKE_DL_LIBS})
# An application may bring an older C++ library of its own. Drivers call us back after a loader has closed us.
target_link_options(clverdict-record PRIVATE -static-libstdc++ LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
clverdict_optimise_lightly(clverdict-record)
