# cmake -DFOLDER=web -DOUT=page_files.cpp -P embed_page.cmake
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.html ${FOLDER}/*.css ${FOLDER}/*.js ${FOLDER}/*.svg)
set(rows "")
foreach(name ${names})
  file(READ ${FOLDER}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "      {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUT} "// NOLINTBEGIN
#include \"server/page_files.h\"

std::span<const forelink::server::PageFile> forelink::server::page_files() {
  static constexpr PageFile kFiles[]{
${rows}  };
  return kFiles;
}
// NOLINTEND
")
