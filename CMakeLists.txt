cmake_minimum_required(VERSION 3.25)
project(Forelink VERSION 0.1.0 LANGUAGES CXX)

option(FORELINK_TESTS "Build the tests" OFF)
option(FORELINK_PYTHON "Build the Python package, with nanobind" OFF)
option(FORELINK_SANITIZE "Build with the address and undefined-behavior sanitizers" OFF)
option(FORELINK_FUZZ "Build the libFuzzer program, with clang and FORELINK_SANITIZE" OFF)
option(FORELINK_PRECOMPILE "Precompile the standard library's and fmt's headers" ON)
option(FORELINK_LIBCXX "Build with clang's standard library, on a system whose libraries use GNU's" OFF)
set(FORELINK_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for where nvcc works")
option(FORELINK_WERROR "Make compiler warnings errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The library goes into the Python module too.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno $<$<BOOL:${FORELINK_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 raises this inside std::string on correct code.
  add_compile_options(-Wno-restrict)
endif()
if(FORELINK_LIBCXX)
  add_compile_options(-stdlib=libc++ -Wno-deprecated-declarations)
  add_link_options(-stdlib=libc++)
endif()
if(FORELINK_SANITIZE)
  add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Each part is optimized as far as its speed matters, since that sets its compile time.
sources_in(hot_sources base compute evaluate/strict findings forecast graph models pu read screen study survey terms)
sources_in(cold_sources api evaluate explain fetch follow ingest options report)
list(REMOVE_ITEM cold_sources ${hot_sources})
sources_in(output_sources output)
sources_in(command_sources cli server)
sources_in(python_sources python)

# The libraries that the code calls. Eigen and xxHash are only headers.
set(reader_libraries fmt::fmt LibXml2::LibXml2 pugixml::pugixml simdjson::simdjson ZLIB::ZLIB PkgConfig::ForelinkArchive
  PkgConfig::ForelinkFreexl PkgConfig::ForelinkIcu PkgConfig::ForelinkUtf8proc PkgConfig::ForelinkZip)
set(libraries CURL::libcurl OpenMP::OpenMP_CXX SQLite::SQLite3 PkgConfig::ForelinkHighway PkgConfig::ForelinkMd
  PkgConfig::ForelinkZstd ${reader_libraries})
add_library(forelink_settings INTERFACE)
target_include_directories(forelink_settings INTERFACE include src)
target_link_libraries(forelink_settings INTERFACE ${libraries} Eigen3::Eigen PkgConfig::Xxhash)

include(cmake/cuda.cmake)
list(APPEND libraries ${device_libraries})

embed_folder(data data_files)
file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS src/* include/* data/*)
add_custom_command(OUTPUT checksum.cpp DEPENDS ${all_sources}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=checksum.cpp -P ${PROJECT_SOURCE_DIR}/cmake/checksum.cmake)
target_sources(data_files PRIVATE checksum.cpp)
embed_folder(examples/genes example_files)
embed_folder(web page_files)

add_library(forelink_hot OBJECT ${hot_sources})
compile_by_folder(forelink_hot OPTIMIZE 2 PRECOMPILE ${common_headers})
target_link_libraries(forelink_hot PRIVATE forelink_settings)
target_compile_definitions(forelink_hot PRIVATE ${kernel_definitions})
if(FORELINK_SANITIZE)
  # Unoptimized, TRP's products keep their sums on the checked stack, which slows its tests.
  set_source_files_properties(src/models/trp/cpu/packed.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-fno-sanitize=undefined")
endif()

add_library(forelink_cold OBJECT ${cold_sources})
compile_by_folder(forelink_cold OPTIMIZE g PRECOMPILE ${common_headers})
target_link_libraries(forelink_cold PRIVATE forelink_settings)
target_compile_definitions(forelink_cold PRIVATE FORELINK_VERSION="${PROJECT_VERSION}"
  FORELINK_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

add_library(forelink_output OBJECT ${output_sources})
compile_by_folder(forelink_output OPTIMIZE 2)
target_link_libraries(forelink_output PUBLIC forelink_settings nlohmann_json::nlohmann_json)

add_library(forelink_command OBJECT ${command_sources})
compile_by_folder(forelink_command OPTIMIZE 0)
target_link_libraries(forelink_command PUBLIC forelink_output CLI11::CLI11 ${httplib_target})

# The linker keeps the first copy of each template that it meets, so the best optimized objects come first.
set(other_objects $<TARGET_OBJECTS:forelink_cold> $<TARGET_OBJECTS:data_files> $<TARGET_OBJECTS:example_files>)
set(library_objects $<TARGET_OBJECTS:forelink_hot> ${other_objects})
set(front_objects $<TARGET_OBJECTS:forelink_hot> $<TARGET_OBJECTS:forelink_output> ${other_objects})

add_executable(forelink ${front_objects} ${device_objects} $<TARGET_OBJECTS:forelink_command> $<TARGET_OBJECTS:page_files>)
target_link_libraries(forelink PRIVATE ${libraries} ${httplib_target})

add_library(forelink_library STATIC ${library_objects} ${device_objects})
add_library(Forelink::forelink ALIAS forelink_library)
set_target_properties(forelink_library PROPERTIES OUTPUT_NAME forelink EXPORT_NAME forelink)
target_compile_features(forelink_library PUBLIC cxx_std_20)
target_include_directories(forelink_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(forelink_library PRIVATE ${libraries})

foreach(name make_corpus screen_speed trp_speed)
  add_executable(${name} EXCLUDE_FROM_ALL bench/${name}.cpp)
  target_link_libraries(${name} PRIVATE forelink_library forelink_settings)
endforeach()

# Each of these programs fits the weights of one file in data/weights. They share the code of fit/shared.
file(GLOB fit_programs CONFIGURE_DEPENDS fit/*.cpp)
file(GLOB fit_sources CONFIGURE_DEPENDS fit/shared/*.cpp)
foreach(program ${fit_programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(fit_${name} EXCLUDE_FROM_ALL ${program} ${fit_sources})
  target_link_libraries(fit_${name} PRIVATE forelink_library forelink_settings)
endforeach()

if(FORELINK_FUZZ)
  set(parsers ${hot_sources} ${cold_sources})
  list(FILTER parsers INCLUDE REGEX "/src/(base/|read/|fetch/replies|terms/)")
  list(FILTER parsers EXCLUDE REGEX "/src/(base/parallel|base/memory|terms/text_space|terms/text_vectors)")
  add_executable(forelink_fuzz ${parsers} ${PROJECT_SOURCE_DIR}/tests/fuzz/entry.cpp
    ${PROJECT_SOURCE_DIR}/tests/fuzz/targets.cpp)
  compile_by_folder(forelink_fuzz OPTIMIZE 1)
  target_include_directories(forelink_fuzz PRIVATE include src tests)
  target_compile_options(forelink_fuzz PRIVATE -O1 -fsanitize=fuzzer -Wno-deprecated-declarations)
  target_link_libraries(forelink_fuzz PRIVATE -fsanitize=fuzzer data_files example_files ${reader_libraries})
endif()

if(FORELINK_PYTHON)
  include(cmake/python.cmake)
endif()
include(cmake/install.cmake)

if(FORELINK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
