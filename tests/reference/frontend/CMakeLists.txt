clverdict_test(frontend reference clverdict_frontend clverdict_clang)
target_compile_definitions(frontend_test PRIVATE CLANG_HEADERS="${CLVERDICT_CLANG_HEADERS}")
