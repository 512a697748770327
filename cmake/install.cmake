# What a wheel holds, or else what `cmake --install` copies.

# The program must find libraries outside the system's folders, such as a conda environment's.
set_target_properties(forelink PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _native LIBRARY DESTINATION forelink)
  install(FILES ${PROJECT_BINARY_DIR}/python/forelink/_keywords.py DESTINATION forelink)
  install(TARGETS forelink RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Forelink)
write_basic_package_version_file(ForelinkConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS forelink)
install(TARGETS forelink_library EXPORT ForelinkTargets)
install(DIRECTORY include/forelink TYPE INCLUDE)
install(EXPORT ForelinkTargets NAMESPACE Forelink:: DESTINATION ${package_folder})
install(FILES cmake/ForelinkConfig.cmake ${PROJECT_BINARY_DIR}/ForelinkConfigVersion.cmake
  DESTINATION ${package_folder})
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

function(install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:forelink>\" completion ${shell} OUTPUT_FILE \"${script}\"
    COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
install_completion(bash bash-completion/completions forelink)
install_completion(fish fish/vendor_completions.d forelink.fish)
