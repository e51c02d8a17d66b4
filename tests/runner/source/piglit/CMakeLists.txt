# Not searched for: scripts/test may install piglit after the build has been configured.
set(CLVERDICT_PIGLIT /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit CACHE PATH
    "piglit's folder, whose expected values check the reference")

clverdict_test(piglit runner clverdict_source clverdict_frontend)
target_compile_definitions(piglit_test PRIVATE PIGLIT="${CLVERDICT_PIGLIT}"
                                               EXCEPTIONS="${CMAKE_CURRENT_SOURCE_DIR}/exceptions.txt")
