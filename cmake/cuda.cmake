# The CUDA back end. A program links one of three sets of objects, and the rest of its code is the same:
#
#   forelink_no_cuda                       refuses --device cuda
#   forelink_cuda_engines, with nvcc's     runs on a GPU
#   the same engines, with the stand-in    runs the kernels on the host, for the tests (tests/gpu/targets.cmake)
#
# `device_objects` and `device_libraries` are the second set where it can be built, and otherwise the first.

file(GLOB cuda_files CONFIGURE_DEPENDS ${cuda_patterns})
function(cuda_files_matching variable pattern)
  list(FILTER cuda_files INCLUDE REGEX ${pattern})
  set(${variable} ${cuda_files} PARENT_SCOPE)
endfunction()
cuda_files_matching(absent_sources "/absent\\.cpp$")
cuda_files_matching(nvidia_sources "/nvidia\\.cpp$")
cuda_files_matching(engine_sources "\\.cpp$")
cuda_files_matching(kernel_sources "\\.cu$")
list(REMOVE_ITEM engine_sources ${absent_sources} ${nvidia_sources})

function(compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# These are compiled only for a program that links them.
function(add_cuda_objects name level)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  compile_as_one(${name})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  target_link_libraries(${name} PRIVATE forelink_settings)
endfunction()
add_cuda_objects(forelink_no_cuda 0 ${absent_sources})
add_cuda_objects(forelink_cuda_engines 1 ${engine_sources})

# Thrust's headers take longer to compile than the kernels do, so they are read once.
list(TRANSFORM kernel_sources REPLACE "^.*/src/(.+)$" "#include \"\\1\"  // NOLINT(bugprone-suspicious-include)\n"
  OUTPUT_VARIABLE kernel_includes)
string(JOIN "" kernel_includes ${kernel_includes})
set(kernel_unit ${PROJECT_BINARY_DIR}/cuda_kernels.cpp)
file(CONFIGURE OUTPUT ${kernel_unit} CONTENT "${kernel_includes}")

# nvcc always optimizes the kernels, and the host's part only starts them.
set(nvcc_flags -x cu -std=c++17 -DNDEBUG --extended-lambda -Xcompiler=-fPIC,-fvisibility=hidden)

# Sets `why_no_cuda`, unless nvcc is there and works with its host compiler.
macro(find_nvcc)
  find_package(CUDAToolkit 12 QUIET)
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    set(why_no_cuda "there is no nvcc of version 12 or later")
  elseif(NOT TARGET CUDA::cudart_static)
    set(why_no_cuda "the toolkit lacks libcudart_static.a")
  elseif(NOT nvcc_that_works STREQUAL "${CUDAToolkit_NVCC_EXECUTABLE} ${CUDAToolkit_VERSION}")
    set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial.cu)
    file(WRITE ${trial} "#include <cublas_v2.h>\n#include <cusparse.h>\n#include <thrust/version.h>\n#include <cmath>\n#include <functional>\n")
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_flags} -arch=sm_75 -c ${trial} -o ${trial}.o
      RESULT_VARIABLE failed OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
    if(failed)
      set(why_no_cuda "${CUDAToolkit_NVCC_EXECUTABLE} does not compile a short trial:\n${complaint}")
    else()
      set(nvcc_that_works "${CUDAToolkit_NVCC_EXECUTABLE} ${CUDAToolkit_VERSION}" CACHE INTERNAL "")
    endif()
  endif()
endmacro()

set(device_objects $<TARGET_OBJECTS:forelink_no_cuda>)
if(NOT FORELINK_CUDA OR FORELINK_SANITIZE OR FORELINK_LIBCXX)
  return()
endif()
find_nvcc()
if(why_no_cuda)
  if(NOT FORELINK_CUDA STREQUAL AUTO)
    message(FATAL_ERROR "The CUDA back end cannot be built, since ${why_no_cuda}")
  elseif(CUDAToolkit_NVCC_EXECUTABLE)
    message(WARNING "Building without the CUDA back end, since ${why_no_cuda}")
  endif()
  return()
endif()

# Machine code runs on later GPUs of the same major version, so each major version that nvcc knows gets one.
# All of it comes from one PTX, which the driver also compiles for any newer GPU. CMake's own support for CUDA
# would compile the source once for each, and takes seconds to set up.
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known_gpus)
string(REGEX MATCHALL "sm_([89]|[1-9][0-9])0" later_gpus "${known_gpus}")
list(REMOVE_DUPLICATES later_gpus)
list(JOIN later_gpus , later_gpus)
file(RELATIVE_PATH source_folder ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/src)
set(kernel_object ${PROJECT_BINARY_DIR}/cuda_kernels.o)
add_custom_command(OUTPUT ${kernel_object} DEPENDS ${kernel_unit} DEPFILE ${kernel_object}.d
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_flags} -I${source_folder}
          -arch=compute_75 -code=compute_75,sm_75,${later_gpus} $<$<BOOL:${FORELINK_WERROR}>:--Werror=all-warnings>
          -MD -MF cuda_kernels.o.d -c cuda_kernels.cpp -o cuda_kernels.o
  COMMENT "Building the CUDA kernels" COMMAND_EXPAND_LISTS VERBATIM)

add_cuda_objects(forelink_nvidia 0 ${nvidia_sources} ${kernel_object})
target_include_directories(forelink_nvidia SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(forelink_nvidia PRIVATE FORELINK_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
set(device_objects $<TARGET_OBJECTS:forelink_cuda_engines> $<TARGET_OBJECTS:forelink_nvidia> ${kernel_object})
get_target_property(cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
set(device_libraries ${cuda_runtime} ${CMAKE_DL_LIBS} rt pthread)
