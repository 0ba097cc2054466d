# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

include(GNUInstallDirs)
install(TARGETS bydiv)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs deploy TYPE DOC USE_SOURCE_PERMISSIONS OPTIONAL
        REGEX "deploy/(archive-toolchain.yml|container|install|make-archive|make-deb)$" EXCLUDE)
install(FILES deploy/systemd/bydiv-coordinator.service deploy/systemd/bydiv-worker.service
        DESTINATION lib/systemd/system)
install(FILES deploy/systemd/bydiv-gimps@.service deploy/systemd/bydiv-autoprimenet@.service
        DESTINATION lib/systemd/user)

# The script that runs AutoPrimeNet registers the computer with this version.
configure_file(deploy/autoprimenet/bydiv-autoprimenet bydiv-autoprimenet @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bydiv-autoprimenet TYPE BIN)

# The program writes its own man page and completion script.
set(described ${PROJECT_BINARY_DIR}/described)
file(MAKE_DIRECTORY ${described})
install(CODE "
  execute_process(COMMAND \"$<TARGET_FILE:bydiv>\" manual OUTPUT_FILE \"${described}/bydiv.1\"
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND \"$<TARGET_FILE:bydiv>\" completion OUTPUT_FILE \"${described}/bydiv\"
                  COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${described}/bydiv.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${described}/bydiv DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bydiv project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "bydiv searches for factors of 2^p - 1 on NVIDIA GPUs and on CPUs, on one
machine or on a fleet, and keeps its results in SQLite.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The symbols that are linked do not show that the schema has STRICT tables.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37)")
# The CUDA runtime is linked in. Only a GPU needs the driver, which may come from outside dpkg.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1, sqlite3")
include(CPack)
