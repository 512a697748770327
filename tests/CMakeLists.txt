if(FORELINK_LIBCXX)
  # The system's GoogleTest is compiled for GNU's standard library, so its source is compiled again.
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
else()
  find_package(GTest REQUIRED)
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(gpu|install|portability)/")
add_executable(forelink_tests ${test_sources})
compile_by_folder(forelink_tests OPTIMIZE 0 PRECOMPILE ${common_headers} <gmock/gmock.h>)
target_sources(forelink_tests PRIVATE ${library_objects} $<TARGET_OBJECTS:forelink_no_cuda>)
target_include_directories(forelink_tests PRIVATE .)
target_compile_options(forelink_tests PRIVATE -Wno-missing-field-initializers)
target_compile_definitions(forelink_tests PRIVATE "FORELINK_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
target_link_libraries(forelink_tests PRIVATE forelink_settings GTest::gmock GTest::gtest_main)
include(GoogleTest)
# What the tests prepare stays out of the user's cache folder.
set(own_cache FORELINK_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
gtest_discover_tests(forelink_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES ENVIRONMENT ${own_cache})

# The CUDA engines, run on the host. Their kernels check every index, so the sanitizers' build does without.
# Debian 12's Thrust does not compile with clang's standard library.
find_path(THRUST_HEADERS thrust/version.h)
if(THRUST_HEADERS AND NOT FORELINK_SANITIZE AND NOT FORELINK_LIBCXX)
  include(gpu/targets.cmake)
  add_gpu_programs(host ${library_objects})
  set_target_properties(gpu_trp_speed gpu_walk_speed PROPERTIES EXCLUDE_FROM_ALL ON)
  set_target_properties(gpu_trp_speed PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_definitions(gpu_tests PRIVATE "FORELINK_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
  gtest_discover_tests(gpu_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX gpu.)

  add_executable(forelink_on_stand_in ${front_objects} ${stand_in_objects} $<TARGET_OBJECTS:forelink_command>
    $<TARGET_OBJECTS:page_files>)
  target_link_libraries(forelink_on_stand_in PRIVATE forelink_settings ${httplib_target})
  set(stand_in FORELINK_ON_STAND_IN=$<TARGET_FILE:forelink_on_stand_in>)
endif()

# The program as a user runs it. It is shown no GPU and no PubMed, so that the tests are the same on any machine.
# Tests run side by side, where threads that spin would starve each other.
set(environment FORELINK=$<TARGET_FILE:forelink> ${own_cache} OMP_WAIT_POLICY=passive CUDA_VISIBLE_DEVICES=-1 ${stand_in}
  FORELINK_EUTILS_URL=http://127.0.0.1:1/ FORELINK_PUBMED_URL=http://127.0.0.1:1/)
file(GLOB program_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${program_tests})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT "${environment};CMAKE_COMMAND=${CMAKE_COMMAND}" COST 10)
endforeach()
# These take too long under the sanitizers, or need a program that is built without them.
set_tests_properties(cli.test_real_data cli.test_example cli.test_scale cli.test_kills cli.test_install
  cli.test_all_of_pubmed PROPERTIES LABELS plain_build COST 100)
set_tests_properties(cli.test_real_data PROPERTIES SKIP_REGULAR_EXPRESSION "the shared data is absent")
set_tests_properties(cli.test_page PROPERTIES SKIP_REGULAR_EXPRESSION "Chromium is absent" COST 50)

if(FORELINK_PYTHON)
  file(GLOB package_tests CONFIGURE_DEPENDS python/test_*.py)
  list(APPEND environment PYTHONPATH=${PROJECT_BINARY_DIR}/python MPLBACKEND=agg)
  foreach(file ${package_tests})
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${file})
    set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "${environment}" COST 100)
  endforeach()
endif()
