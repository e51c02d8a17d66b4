# What `cmake --install` copies. The programs find each other and the corpus beside their own file, so they
# share a private folder, and relative links lead into it and out of it. The whole tree can then be moved.
include(GNUInstallDirs)

set(programs ${CMAKE_INSTALL_LIBEXECDIR}/clverdict)
set(data ${CMAKE_INSTALL_DATADIR}/clverdict)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME core)

install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallLink.cmake)
function(clverdict_install_link link target)
  install(CODE "clverdict_link([[${link}]] [[${target}]])")
endfunction()

# An LLVM or an Arrow outside the loader's path must still be found.
function(clverdict_install_programs component)
  set_property(TARGET ${ARGN} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${ARGN} DESTINATION ${programs} COMPONENT ${component})
endfunction()

clverdict_install_programs(core clverdict clverdict-driver clverdict-reference clverdict-benchmark clverdict-corpus
                           clverdict-record)
foreach(program clverdict clverdict-corpus)
  clverdict_install_link(${CMAKE_INSTALL_BINDIR}/${program} ${programs}/${program})
endforeach()
if(TARGET clverdict-arrow)
  clverdict_install_programs(arrow clverdict-arrow)
endif()
foreach(script bisect slurm)
  install(PROGRAMS scripts/${script} TYPE BIN RENAME clverdict-${script})
endforeach()

install(DIRECTORY corpus results DESTINATION ${data})
clverdict_install_link(${programs}/corpus ${data}/corpus)

install(FILES lit.cfg.py lit.common.cfg.py DESTINATION ${data})
install(DIRECTORY clverdict_lit DESTINATION ${data} PATTERN __pycache__ EXCLUDE
        PATTERN recorder.py PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                        WORLD_READ WORLD_EXECUTE)
clverdict_install_link(${data}/clverdict_lit/clverdict ${programs}/clverdict)

install(FILES packaging/clverdict.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions
        RENAME clverdict)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# The manual links to these folders as they lie in the sources.
foreach(folder corpus results)
  clverdict_install_link(${CMAKE_INSTALL_DOCDIR}/${folder} ${data}/${folder})
endforeach()

# With a copy of the corpus, the build folder works without the sources too.
file(GLOB_RECURSE corpus_files CONFIGURE_DEPENDS corpus/*)
set(copy ${PROJECT_BINARY_DIR}/share/clverdict/corpus)
# Rewritten only when a file comes or goes.
file(CONFIGURE OUTPUT corpus.list CONTENT "@corpus_files@" @ONLY)
add_custom_command(OUTPUT corpus.stamp
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${copy}
                   COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/corpus ${copy}
                   COMMAND ${CMAKE_COMMAND} -E touch corpus.stamp
                   DEPENDS ${corpus_files} ${PROJECT_BINARY_DIR}/corpus.list
                   COMMENT "Copying the corpus" VERBATIM)
add_custom_target(corpus_copy DEPENDS corpus.stamp)
add_dependencies(clverdict corpus_copy)
