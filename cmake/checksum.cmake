# Writes OUT, which defines sources_checksum() as a hash of all that is in the folders src, include and data of ROOT.

file(GLOB_RECURSE files ${ROOT}/src/* ${ROOT}/include/* ${ROOT}/data/*)
foreach(file ${files})
  file(MD5 ${file} own)
  string(MD5 checksum "${checksum}${own}")
endforeach()
file(WRITE ${OUT} "#include \"base/embedded.h\"\nstd::string_view forelink::sources_checksum() { return \"${checksum}\"; }\n")
