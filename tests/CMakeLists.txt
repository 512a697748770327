find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(forelink_tests ${test_sources})
target_include_directories(forelink_tests PRIVATE . ../src)
target_compile_options(forelink_tests PRIVATE -O1 -Wno-missing-field-initializers)
target_compile_definitions(forelink_tests PRIVATE "FORELINK_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(forelink_tests PRIVATE
  forelink_library fmt::fmt GTest::gmock GTest::gtest_main PkgConfig::Highway ZLIB::ZLIB)
include(GoogleTest)
gtest_discover_tests(forelink_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# The program as a user runs it. Tests run side by side, where threads that spin would starve each other.
file(GLOB program_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${program_tests})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT "FORELINK=$<TARGET_FILE:forelink>;OMP_WAIT_POLICY=passive" COST 10)
endforeach()
set_tests_properties(cli.test_real_data cli.test_example PROPERTIES LABELS real_data COST 100)
set_tests_properties(cli.test_real_data PROPERTIES SKIP_REGULAR_EXPRESSION "the shared data is absent")
set_tests_properties(cli.test_page PROPERTIES SKIP_REGULAR_EXPRESSION "Chromium is absent" COST 50)
