if(FORELINK_LIBCXX)
  # The system's GoogleTest is compiled for GNU's standard library, so its source is compiled again.
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
else()
  find_package(GTest REQUIRED)
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/(install|portability)/")
add_executable(forelink_tests ${test_sources})
compile_by_folder(forelink_tests OPTIMIZE 0 PRECOMPILE ${common_headers} <gmock/gmock.h>)
target_sources(forelink_tests PRIVATE ${library_objects})
target_include_directories(forelink_tests PRIVATE .)
target_compile_options(forelink_tests PRIVATE -Wno-missing-field-initializers)
target_compile_definitions(forelink_tests PRIVATE "FORELINK_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(forelink_tests PRIVATE forelink_settings GTest::gmock GTest::gtest_main)
include(GoogleTest)
gtest_discover_tests(forelink_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# The program as a user runs it. Tests run side by side, where threads that spin would starve each other.
file(GLOB program_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${program_tests})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT "FORELINK=$<TARGET_FILE:forelink>;OMP_WAIT_POLICY=passive;CMAKE_COMMAND=${CMAKE_COMMAND}" COST 10)
endforeach()
# These take too long under the sanitizers, or need a program that is built without them.
set_tests_properties(cli.test_real_data cli.test_example cli.test_scale cli.test_kills cli.test_install
  PROPERTIES LABELS plain_build COST 100)
set_tests_properties(cli.test_real_data PROPERTIES SKIP_REGULAR_EXPRESSION "the shared data is absent")
set_tests_properties(cli.test_page PROPERTIES SKIP_REGULAR_EXPRESSION "Chromium is absent" COST 50)

if(FORELINK_PYTHON)
  file(GLOB package_tests CONFIGURE_DEPENDS python/test_*.py)
  set(environment FORELINK=$<TARGET_FILE:forelink> PYTHONPATH=${PROJECT_BINARY_DIR}/python MPLBACKEND=agg
    OMP_WAIT_POLICY=passive)
  foreach(file ${package_tests})
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${file})
    set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "${environment}" COST 100)
  endforeach()
endif()
