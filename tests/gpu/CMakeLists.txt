# The programs of `make gpu-check`. It is a project of its own, so that it needs none of the libraries of the readers,
# the study or the fronts. Installed, the programs carry their own, and so run on a machine that has only CUDA's.
cmake_minimum_required(VERSION 3.25)
project(ForelinkGpuCheck LANGUAGES CXX)

set(GPU nvidia CACHE STRING "nvidia, or host for the stand-in")
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)
include(${PROJECT_SOURCE_DIR}/cmake/targets.cmake)

foreach(package Eigen3 fmt GTest OpenMP)
  find_package(${package} REQUIRED)
endforeach()
find_library(HIGHWAY hwy REQUIRED)
find_library(UTF8PROC utf8proc REQUIRED)
find_path(XXHASH_HEADERS xxhash.h REQUIRED)
add_library(forelink_settings INTERFACE)
target_include_directories(forelink_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
  ${XXHASH_HEADERS})
target_link_libraries(forelink_settings INTERFACE Eigen3::Eigen fmt::fmt OpenMP::OpenMP_CXX ${HIGHWAY} ${UTF8PROC})
# Code that no test reaches needs other libraries, so the linker drops it.
add_compile_options(-fno-math-errno -ffunction-sections)
add_link_options(-Wl,--gc-sections)

sources_in(sources base compute graph models pu terms)
embed_folder(data data_files)
add_library(models OBJECT ${sources})
# This is the level that the program has, so that the benchmarks time the same code.
compile_by_folder(models OPTIMIZE 2 PRECOMPILE ${common_headers})
target_compile_definitions(models PRIVATE ${kernel_definitions})
target_link_libraries(models PRIVATE forelink_settings)

if(GPU STREQUAL host)
  find_path(THRUST_HEADERS thrust/version.h REQUIRED)
else()
  set(FORELINK_CUDA ON)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/cuda.cmake)
include(targets.cmake)
set(CMAKE_INSTALL_RPATH $ORIGIN)
add_gpu_programs(${GPU} $<TARGET_OBJECTS:models> $<TARGET_OBJECTS:data_files>)
# The programs run in the source folder, wherever that lies.
target_compile_definitions(gpu_tests PRIVATE "FORELINK_TEST_DATA=\"tests/data\"")

install(TARGETS gpu_tests gpu_trp_speed gpu_walk_speed
  RUNTIME_DEPENDENCIES PRE_INCLUDE_REGEXES fmt gmock gomp gtest hwy utf8proc PRE_EXCLUDE_REGEXES .*
  RUNTIME DESTINATION . LIBRARY DESTINATION .)
