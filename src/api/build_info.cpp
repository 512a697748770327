#include "forelink/study.h"

#include "base/parallel.h"
#include "compute/dense.h"
#include "compute/device.h"
#include "models/model.h"
#include "read/formats.h"
#include "study/store.h"

namespace forelink {

BuildInfo build_info() {
  return {.version = FORELINK_VERSION,
          .study_format_version = kStudyFormatVersion,
          .compiler = FORELINK_COMPILER,
          .simd = simd_target(),
          .threads = worker_count({}),
          .devices = device_names(),
          .models = model_names(),
          .formats = readable_formats()};
}

}  // namespace forelink
