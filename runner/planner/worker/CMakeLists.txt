file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clverdict-reference ${sources})
target_link_libraries(clverdict-reference PRIVATE clverdict_model clverdict_planner clverdict_frontend clverdict_search)
# The cache tells one build from another by this.
target_link_options(clverdict-reference PRIVATE LINKER:--build-id=sha1)
