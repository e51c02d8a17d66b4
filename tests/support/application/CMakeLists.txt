find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clverdict_application ${sources})
target_include_directories(clverdict_application PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(clverdict_application PRIVATE OpenCL::OpenCL Threads::Threads)
target_compile_options(clverdict_application PRIVATE -O0)
set_target_properties(clverdict_application PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(clverdict_users_layer MODULE layer/layer.cpp)
target_include_directories(clverdict_users_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(clverdict_users_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
