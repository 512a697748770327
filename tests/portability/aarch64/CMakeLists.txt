# The tests of the kernels and of the models built on them, compiled for 64-bit Arm and run under qemu. It is a
# project of its own because it needs only two of the libraries for that processor. `make test-aarch64` runs it.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
project(ForelinkKernels LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
get_filename_component(PROJECT_SOURCE_DIR ../../.. ABSOLUTE)
include(${PROJECT_SOURCE_DIR}/cmake/targets.cmake)
find_package(Eigen3 REQUIRED)
add_compile_options(-Wno-restrict)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)

sources_in(sources base compute graph models pu terms)
embed_folder(data data_files)
add_library(kernels STATIC ${sources})
compile_by_folder(kernels OPTIMIZE 2)
# Code that no test reaches needs other libraries, so the linker drops it.
target_compile_options(kernels PUBLIC -fopenmp -fno-math-errno -ffunction-sections -Wno-psabi)
target_link_options(kernels PUBLIC -fopenmp -Wl,--gc-sections)
target_compile_definitions(kernels PUBLIC FMT_HEADER_ONLY ${kernel_definitions})
target_include_directories(kernels PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kernels PUBLIC Eigen3::Eigen hwy utf8proc)

file(GLOB_RECURSE tests ${PROJECT_SOURCE_DIR}/tests/compute/*.cpp ${PROJECT_SOURCE_DIR}/tests/models/*.cpp)
add_executable(kernel_tests ${tests} ${PROJECT_SOURCE_DIR}/tests/support.cpp)
compile_by_folder(kernel_tests OPTIMIZE 1)
target_include_directories(kernel_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(kernel_tests PRIVATE "FORELINK_TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\"")
target_link_libraries(kernel_tests PRIVATE kernels data_files GTest::gmock GTest::gtest_main)
