JOBS ?= $(shell nproc 2>/dev/null || echo 2)
FORELINK_SHARED ?= ../shared
export FORELINK_SHARED := $(abspath $(FORELINK_SHARED))
VENV := .venv
FUZZ_SECONDS ?= 600
CLANG_FORMAT_FILES = $(shell find bench include src tests web -name '*.cpp' -o -name '*.h' -o -name '*.js')

.PHONY: build demo test wheel test-install sanitize fuzz bench bench-rolling bench-scale bench-hypotheses bench-inputs bench-trp bench-screen reference lint format example clean

# $(call configure,FOLDER,OPTIONS): CMake runs again by itself when its files change.
configure = @test -f $(1)/build.ninja || cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) $(CMAKE_FLAGS)
CONFIGURE_ALL = @cmake -S . -B build -G Ninja --log-level=WARNING -DFORELINK_TESTS=ON -DFORELINK_PYTHON=ON \
	-DPython_EXECUTABLE=$(abspath $(VENV))/bin/python $(CMAKE_FLAGS)

build:
	@scripts/install-packages build
	$(call configure,build)
	@cmake --build build -j $(JOBS) --target forelink

demo: build
	@rm -f build/demo.forelink
	build/forelink discover examples/genes/papers.tsv.gz --vocab examples/genes/genes.tsv.gz --study build/demo.forelink
	@echo
	@echo "Ask about a gene of your own: build/forelink predict build/demo.forelink --term LRRK2"
	@echo "Explore it in your browser:   build/forelink serve build/demo.forelink    (then open http://127.0.0.1:8741/)"

test: $(VENV)/test.txt
	@scripts/install-packages build test
	@scripts/install-packages browser || echo "Without Chromium, the tests of the web page are skipped."
	$(CONFIGURE_ALL)
	@cmake --build build -j $(JOBS)
	@ctest --test-dir build -j $(JOBS) --output-on-failure

# The wheel in dist/ carries the libraries that it needs.
wheel: $(VENV)/wheel.txt
	@scripts/install-packages build
	@rm -rf build-wheel dist
	$(VENV)/bin/python -m pip wheel --quiet --no-deps --wheel-dir build-wheel .
	PATH="$(abspath $(VENV))/bin:$$PATH" auditwheel repair --wheel-dir dist build-wheel/*.whl

test-install: wheel
	scripts/check-install dist/*.whl

sanitize:
	@scripts/install-packages build test
	$(call configure,build-sanitize,-DFORELINK_TESTS=ON -DFORELINK_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug)
	@cmake --build build-sanitize -j $(JOBS)
	@ctest --test-dir build-sanitize -j $(JOBS) --output-on-failure --label-exclude plain_build \
		--exclude-regex TrpGradient.AgreesWithFiniteDifferences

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

bench-scale: build
	@scripts/install-packages python
	@cmake --build build -j $(JOBS) --target make_corpus
	python3 bench/scale.py $(BENCH_FLAGS)

bench-inputs: build
	@scripts/install-packages python
	python3 bench/inputs.py $(BENCH_FLAGS)

bench: build $(VENV)/bench.txt
	$(VENV)/bin/python bench/walk.py $(BENCH_FLAGS)

bench-trp: build $(VENV)/torch.txt
	@cmake --build build -j $(JOBS) --target trp_speed
	$(VENV)/bin/python bench/trp.py $(BENCH_FLAGS)

bench-screen: build $(VENV)/bench.txt
	@cmake --build build -j $(JOBS) --target screen_speed
	$(VENV)/bin/python bench/screen.py $(BENCH_FLAGS)

reference: $(VENV)/torch.txt
	$(VENV)/bin/python tests/models/trp/trp_reference.py > tests/data/trp_reference.txt

lint: $(VENV)/lint.txt $(VENV)/test.txt
	@scripts/install-packages build test lint
	$(CONFIGURE_ALL)
	clang-format-19 --dry-run --Werror $(CLANG_FORMAT_FILES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy
	NODE_PATH=/usr/share/nodejs eslint --format unix web
	tsc -p web
	shellcheck .ci/run scripts/check-install scripts/install-packages
	run-clang-tidy-19 -p build -quiet -j $(JOBS) > build/tidy.log 2>&1 || { cat build/tidy.log; exit 1; }

format: $(VENV)/lint.txt
	@scripts/install-packages lint
	@clang-format-19 -i $(CLANG_FORMAT_FILES)
	@$(VENV)/bin/ruff format

example:
	@scripts/install-packages python
	python3 scripts/make_example.py

clean:
	rm -rf build build-fuzz build-sanitize build-wheel dist $(VENV)

$(VENV)/%.txt: scripts/requirements/%.txt
	@scripts/install-packages python
	@test -x $(VENV)/bin/python || python3 -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet -r $<
	@cp $< $@
