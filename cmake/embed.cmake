# Turns the files of one folder into a C++ function that lists them, for src/base/embedded.h:
#   cmake -DFOLDER=web -DFUNCTION=page_files -DOUT=page_files.cpp -P embed.cmake
# String literals work with every compiler and object format, and compile far faster than arrays of numbers.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
list(FILTER names EXCLUDE REGEX "(^|/)\\.")
set(rows "")
foreach(name ${names})
  # od is ten times as fast as CMake's own regular expressions.
  execute_process(COMMAND od -An -v -tx1 ${FOLDER}/${name} COMMAND tr -s " \n" " " OUTPUT_VARIABLE bytes
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE " " "\\x" bytes "${bytes}")
  file(SIZE ${FOLDER}/${name} size)
  string(APPEND rows "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUT} "#include \"base/embedded.h\"

std::span<const forelink::EmbeddedFile> forelink::${FUNCTION}() {
  static constexpr EmbeddedFile kFiles[]{
${rows}  };
  return kFiles;
}
")
