JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
FORELINK_SHARED ?= ../shared
export FORELINK_SHARED := $(abspath $(FORELINK_SHARED))
VENV := .venv
FUZZ_SECONDS ?= 600
# These name the programs of fit/ that `make fit` runs.
FIT ?= $(basename $(notdir $(wildcard fit/*.cpp)))
# The tests that train whole models are slow under qemu. AARCH64_TESTS='*' runs them too.
AARCH64_TESTS ?= Dense.*:Svd.*:Network.*:Nearest.*:PackedMatrix.*:Walk.*:*.AgreesWithPyTorch/*
# GPU=host tries gpu-check without a GPU. GPU_PROGRAMS=FOLDER runs what gpu-programs made on another machine.
GPU ?= nvidia
CLANG_FORMAT_FILES = $(shell find bench fit include src tests web -name '*.cpp' -o -name '*.cu' -o -name '*.h' -o -name '*.js')

.PHONY: build demo test wheel test-install test-libcxx test-aarch64 gpu-programs gpu-check sanitize fuzz bench bench-queries bench-rolling bench-small bench-scale bench-fields bench-pubmed bench-hypotheses bench-inputs bench-trp bench-screen bench-follow bench-relations fit reference lint format example clean

# $(call configure,FOLDER,OPTIONS): CMake runs again by itself when its files change.
configure = @test -f $(1)/build.ninja || cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) $(CMAKE_FLAGS)
CONFIGURE_ALL = @cmake -S . -B build -G Ninja --log-level=WARNING -DFORELINK_TESTS=ON -DFORELINK_PYTHON=ON \
	-DPython_EXECUTABLE=$(abspath $(VENV))/bin/python $(CMAKE_FLAGS)

build:
	@scripts/install-packages build
	$(call configure,build)
	@cmake --build build -j $(JOBS) --target forelink forelink_library

demo: build
	@rm -f build/demo.forelink
	build/forelink discover examples/genes/papers.tsv.gz --vocab examples/genes/genes.tsv.gz --study build/demo.forelink
	@echo
	@echo "Ask about a gene of your own: build/forelink predict build/demo.forelink --term LRRK2"
	@echo "Explore it in your browser:   build/forelink serve build/demo.forelink    (then open http://127.0.0.1:8741/)"

test: $(VENV)/test.txt
	@scripts/install-packages build test
	@scripts/install-packages browser || echo "Without Chromium, the tests of the web page are skipped."
	@scripts/install-packages thrust || echo "Without Thrust, the tests of the CUDA engines are skipped."
	$(CONFIGURE_ALL)
	@cmake --build build -j $(JOBS)
	@ctest --test-dir build -j $(JOBS) --output-on-failure

# The wheel in dist/ carries the libraries that it needs. With CMake's own choice of compiler, ccache has its objects.
wheel: $(VENV)/wheel.txt
	@scripts/install-packages build
	@rm -rf build-wheel dist
	CXX="$${CXX:-c++}" CMAKE_ARGS="$(CMAKE_FLAGS)" $(VENV)/bin/python -m pip wheel --quiet --no-deps \
		--wheel-dir build-wheel --config-settings build-dir=build-wheel .
	PATH="$(abspath $(VENV))/bin:$$PATH" auditwheel repair --wheel-dir dist build-wheel/*.whl

test-install: wheel
	scripts/check-install dist/*.whl

sanitize:
	@scripts/install-packages build test
	$(call configure,build-sanitize,-DFORELINK_TESTS=ON -DFORELINK_SANITIZE=ON -DCMAKE_BUILD_TYPE=None)
	@cmake --build build-sanitize -j $(JOBS)
	@ctest --test-dir build-sanitize -j $(JOBS) --output-on-failure --label-exclude plain_build \
		--exclude-regex TrpGradient.AgreesWithFiniteDifferences

# What can be shown of macOS without one: clang with its own standard library, and Apple's integer types. The
# command is compiled but not linked, since the system's HTTP library is built for GNU's standard library.
test-libcxx:
	@scripts/install-packages build test libcxx
	$(call configure,build-libcxx,-DCMAKE_CXX_COMPILER=clang++-19 -DFORELINK_LIBCXX=ON -DFORELINK_TESTS=ON -DFORELINK_PRECOMPILE=OFF)
	@cmake --build build-libcxx -j $(JOBS) --target forelink_tests forelink_command
	@ctest --test-dir build-libcxx -j $(JOBS) --output-on-failure --exclude-regex '^cli\.'
	python3 scripts/check_syntax.py build-libcxx $(JOBS) -include $(abspath tests/portability/apple_types.h)

test-aarch64:
	@scripts/install-packages build aarch64
	@cmake -S tests/portability/aarch64 -B build-aarch64 -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release
	@cmake --build build-aarch64 -j $(JOBS)
	qemu-aarch64 -cpu neoverse-n1 build-aarch64/kernel_tests --gtest_filter='$(AARCH64_TESTS)'

# A machine with a GPU often has no root, and its libraries may come from elsewhere.
gpu-programs:
	-@scripts/install-packages gpu $(if $(filter host,$(GPU)),thrust)
	@cmake -S tests/gpu -B build-gpu --log-level=WARNING -DGPU=$(GPU) $(CMAKE_FLAGS)
	@MAKEFLAGS=--no-print-directory cmake --build build-gpu -j $(JOBS)
	@cmake --install build-gpu --prefix build-gpu/programs > /dev/null

gpu-check: $(if $(GPU_PROGRAMS),,gpu-programs)
	@python3 -B bench/gpu.py $(or $(GPU_PROGRAMS),build-gpu/programs) $(BENCH_FLAGS)

# Each target keeps what it has learned in a folder of its name, and its report in NAME.log.
fuzz:
	@scripts/install-packages build fuzz
	$(call configure,build-fuzz,-DCMAKE_CXX_COMPILER=clang++-19 -DFORELINK_FUZZ=ON -DFORELINK_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug)
	@cmake --build build-fuzz -j $(JOBS) --target forelink_fuzz
	@cd build-fuzz && ./forelink_fuzz | grep -E '$(FUZZ_TARGETS)' | xargs -P $(JOBS) -I @ sh -c \
		'FORELINK_FUZZ=@ ./forelink_fuzz @ -max_total_time=$(FUZZ_SECONDS) -timeout=60 -rss_limit_mb=1024 \
		2> @.log && echo "@: $$(tail -1 @.log)" || { tail -40 @.log; exit 1; }'

bench-hypotheses: build
	@scripts/install-packages python
	python3 bench/hypotheses.py $(BENCH_FLAGS)

bench-rolling: build
	@scripts/install-packages python
	python3 bench/rolling.py $(BENCH_FLAGS)

bench-queries: build
	@scripts/install-packages python
	python3 bench/queries.py

bench-small: build
	@scripts/install-packages python
	python3 bench/small.py

bench-scale: build
	@scripts/install-packages python
	@cmake --build build -j $(JOBS) --target make_corpus
	python3 bench/scale.py $(BENCH_FLAGS)

bench-fields: build
	@scripts/install-packages python
	python3 bench/fields.py $(BENCH_FLAGS)

bench-pubmed: build
	@scripts/install-packages python
	@cmake --build build -j $(JOBS) --target make_corpus
	python3 bench/pubmed.py $(BENCH_FLAGS)

bench-inputs: build
	@scripts/install-packages python
	python3 bench/inputs.py $(BENCH_FLAGS)

bench-relations: build $(VENV)/bench.txt
	$(VENV)/bin/python bench/relations.py $(BENCH_FLAGS)

bench: build $(VENV)/bench.txt
	$(VENV)/bin/python bench/walk.py $(BENCH_FLAGS)

bench-trp: build $(VENV)/torch.txt
	@cmake --build build -j $(JOBS) --target trp_speed
	$(VENV)/bin/python bench/trp.py $(BENCH_FLAGS)

bench-follow: build
	python3 bench/follow.py $(BENCH_FLAGS)

bench-screen: build $(VENV)/bench.txt
	@cmake --build build -j $(JOBS) --target screen_speed
	$(VENV)/bin/python bench/screen.py $(BENCH_FLAGS)

fit: build
	@for name in $(FIT); do cmake --build build -j $(JOBS) --target fit_$$name && \
		build/fit_$$name $(FORELINK_SHARED)/data > build/$$name.tsv && mv build/$$name.tsv data/weights || exit; done

reference: $(VENV)/torch.txt
	$(VENV)/bin/python tests/models/trp/trp_reference.py > tests/data/trp_reference.txt

# clang-tidy finds OpenMP's header in version 19's folder, since only one version of it can be installed.
lint: $(VENV)/lint.txt $(VENV)/test.txt
	@scripts/install-packages build test lint
	$(CONFIGURE_ALL)
	clang-format-19 --dry-run --Werror $(CLANG_FORMAT_FILES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	@cmake --build build -j $(JOBS) --target _native
	$(VENV)/bin/mypy
	$(VENV)/bin/python scripts/check_layout.py
	NODE_PATH=/usr/share/nodejs eslint --format unix web
	$(VENV)/bin/python scripts/write_page_types.py build
	tsc -p web
	shellcheck .ci/run scripts/check-install scripts/install-packages
	@cmake -S . -B build-lint -G Ninja --log-level=WARNING -DFORELINK_TESTS=ON -DFORELINK_PYTHON=ON \
		-DPython_EXECUTABLE=$(abspath $(VENV))/bin/python -DFORELINK_PRECOMPILE=OFF -DCMAKE_BUILD_TYPE=None
	$$(command -v run-clang-tidy-22 || echo run-clang-tidy-19) -p build-lint -quiet -j $(JOBS) \
		-extra-arg=-idirafter/usr/lib/llvm-19/lib/clang/19/include > build-lint/tidy.log 2>&1 \
		|| { cat build-lint/tidy.log; exit 1; }

format: $(VENV)/lint.txt
	@scripts/install-packages lint
	@clang-format-19 -i $(CLANG_FORMAT_FILES)
	@$(VENV)/bin/ruff format

example:
	@scripts/install-packages python
	python3 scripts/make_example.py

clean:
	rm -rf build build-* dist $(VENV)

$(VENV)/%.txt: scripts/requirements/%.txt
	@scripts/install-packages python
	@test -x $(VENV)/bin/python || python3 -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet -r $<
	@cp $< $@
