# add_gpu_programs(nvidia|host OBJECT...) makes the tests and the benchmarks of the CUDA engines, for a GPU or for
# the stand-in. The objects are the rest of the library. For the host it also sets `stand_in_objects`.
function(add_gpu_programs gpu)
  set(tests ${PROJECT_SOURCE_DIR}/tests)
  set(sources ${tests}/gpu/engines_test.cpp ${tests}/gpu/kernels_test.cpp
    ${tests}/models/trp/trp_gradient_test.cpp ${tests}/models/trp/trp_test.cpp)
  if(gpu STREQUAL host)
    add_cuda_objects(forelink_stand_in 3 ${kernel_unit} ${tests}/gpu/stand_in.cpp ${tests}/gpu/plain_gru.cpp
      ${tests}/gpu/emulated_block.cpp)
    target_include_directories(forelink_stand_in SYSTEM PRIVATE ${THRUST_HEADERS})
    target_compile_definitions(forelink_stand_in PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
    set(device_objects $<TARGET_OBJECTS:forelink_cuda_engines> $<TARGET_OBJECTS:forelink_stand_in>)
    set(device_libraries "")
    set(stand_in_objects ${device_objects} PARENT_SCOPE)
    list(APPEND sources ${tests}/gpu/faults_test.cpp)
  else()
    list(APPEND sources ${tests}/gpu/plain_gru.cpp)
  endif()

  add_executable(gpu_tests ${sources} ${tests}/support.cpp)
  target_compile_options(gpu_tests PRIVATE -O0)
  target_compile_definitions(gpu_tests PRIVATE FORELINK_TESTED_DEVICE=kCuda $<$<STREQUAL:${gpu},host>:FORELINK_STAND_IN>)
  target_link_libraries(gpu_tests PRIVATE GTest::gtest_main)

  add_executable(gpu_trp_speed ${PROJECT_SOURCE_DIR}/bench/trp_speed.cpp)
  add_executable(gpu_walk_speed ${PROJECT_SOURCE_DIR}/bench/gpu_walk_speed.cpp ${tests}/support.cpp)
  foreach(program gpu_tests gpu_trp_speed gpu_walk_speed)
    compile_as_one(${program})
    target_sources(${program} PRIVATE ${ARGN} ${device_objects})
    target_include_directories(${program} PRIVATE ${tests})
    target_compile_options(${program} PRIVATE -Wno-missing-field-initializers)
    target_link_libraries(${program} PRIVATE forelink_settings ${device_libraries} GTest::gmock)
  endforeach()
endfunction()
