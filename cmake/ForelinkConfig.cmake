# find_package(Forelink) gives the target Forelink::forelink. It is a static library, so a program that uses it
# also links the libraries below.

include(CMakeFindDependencyMacro)
foreach(forelink_needs CURL fmt LibXml2 OpenMP PkgConfig pugixml simdjson SQLite3 ZLIB)
  find_dependency(${forelink_needs})
endforeach()
pkg_check_modules(ForelinkArchive REQUIRED QUIET IMPORTED_TARGET libarchive)
pkg_check_modules(ForelinkFreexl REQUIRED QUIET IMPORTED_TARGET freexl)
pkg_check_modules(ForelinkHighway REQUIRED QUIET IMPORTED_TARGET libhwy)
pkg_check_modules(ForelinkIcu REQUIRED QUIET IMPORTED_TARGET icu-i18n icu-uc)
pkg_check_modules(ForelinkMd REQUIRED QUIET IMPORTED_TARGET libmd)
pkg_check_modules(ForelinkUtf8proc REQUIRED QUIET IMPORTED_TARGET libutf8proc)
pkg_check_modules(ForelinkZip REQUIRED QUIET IMPORTED_TARGET libzip)
pkg_check_modules(ForelinkZstd REQUIRED QUIET IMPORTED_TARGET libzstd)

include(${CMAKE_CURRENT_LIST_DIR}/ForelinkTargets.cmake)
