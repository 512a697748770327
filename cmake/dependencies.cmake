# Finds every library, and names all that are missing at once, since pip shows little of a failed build.

if(APPLE)
  # Apple's compiler has OpenMP's pragmas but not its library. Homebrew keeps that and two others outside the usual folders.
  foreach(formula icu4c libarchive libomp)
    execute_process(COMMAND brew --prefix ${formula} OUTPUT_VARIABLE formula_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND CMAKE_PREFIX_PATH ${formula_folder})
  endforeach()
endif()

set(missing "")
foreach(package CLI11 CURL Eigen3 fmt LibXml2 nlohmann_json OpenMP PkgConfig pugixml simdjson SQLite3 ZLIB)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()

macro(find_module prefix)
  pkg_check_modules(${prefix} QUIET IMPORTED_TARGET ${ARGN})
  if(NOT ${prefix}_FOUND)
    list(APPEND missing ${ARGN})
  endif()
endmacro()

if(PkgConfig_FOUND)
  # Projects that use the installed library get these targets too, so they carry its name.
  find_module(ForelinkArchive libarchive)
  find_module(ForelinkFreexl freexl)
  find_module(ForelinkHighway libhwy)
  find_module(ForelinkIcu icu-i18n icu-uc)
  find_module(ForelinkMd libmd)
  find_module(ForelinkUtf8proc libutf8proc)
  find_module(ForelinkZip libzip)
  find_module(ForelinkZstd libzstd)
  find_module(Xxhash libxxhash)

  # Debian compiles cpp-httplib, and conda-forge leaves it a header.
  find_package(httplib CONFIG QUIET)
  set(httplib_target httplib::httplib)
  if(NOT httplib_FOUND)
    find_module(Httplib cpp-httplib)
    set(httplib_target PkgConfig::Httplib)
  endif()
endif()

if(FORELINK_LIBCXX)
  # The system's fmt is compiled for GNU's standard library.
  set_target_properties(fmt::fmt PROPERTIES INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY)
endif()

if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "Forelink needs libraries that are not installed: ${missing}.\n"
    "On Debian or Ubuntu, run this in its source folder: scripts/install-packages build python\n"
    "On macOS, run: brew bundle. Without root, or elsewhere, use its environment.yml with conda.\n"
    "docs/install.md has the steps.")
endif()
