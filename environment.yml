# Everything that builds Forelink, for users without root. docs/install.md has the steps.
name: forelink
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - ccache
  - cli11
  - cpp-httplib
  - eigen
  - fmt
  - freexl
  - icu
  - libarchive
  - libcurl
  - libhwy
  - libmd
  - libsqlite
  - libutf8proc
  - libxml2-devel
  - libzip
  - nlohmann_json
  - pugixml
  - simdjson
  - xxhash
  - zlib
  - zstd
