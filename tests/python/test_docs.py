"""Runs the examples of the README and docs/, which docs/stable.md promises to keep working.

A page's examples run in order, in a folder of their own with the files of `example_files`. A table headed
"Column" or "Key" is checked against what the commands of its section write, and one headed "Request" is sent
to the server. The services are imitations on loopback.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import time
from contextlib import ExitStack
from functools import cache, reduce
from pathlib import Path
from urllib.request import Request

import example_files
import pytest
from markdown_pages import PAGES, anchors, blocks, code_spans, prose, rows, sections
from mock_pubmed import MockPubmed
from mock_trials import MockTrials
from support import OPENER, PROGRAM, ROOT

import forelink

# These build or install Forelink, so a test cannot run them. Every other line of an example is run.
NOT_RUN = [
    "brew bundle",
    "cmake --install build --prefix ~/.local",
    "conda activate forelink",
    "conda env create -f environment.yml",
    "make build",
    "make demo",
    "make gpu-check",
    "make gpu-check GPU_PROGRAMS=programs",
    "make gpu-programs",
    "make test",
    "pip install .",
    "scripts/install-packages build python",
]
RUN = ("forelink ", "build/forelink ", "curl ", "sbatch ", "source <(forelink ")
SERVER = "http://127.0.0.1:8741/"
SCHEDULER = "tcp://scheduler:8786"
STAND_IN = os.environ.get("FORELINK_ON_STAND_IN")
# This stands in for Slurm: sbatch --wait --array=1-N --wrap COMMAND.
SBATCH = 'sbatch() { for k in $(seq "${2#--array=1-}"); do SLURM_ARRAY_TASK_ID=$k bash -c "$4"; done; }'


def commands(block):
    """Return a block's lines without their comments, and a crontab's without their schedule."""
    lines = [re.sub(r"\s+# .*", "", line) for line in block.text.splitlines()]
    return [line.split(maxsplit=5)[5] for line in lines] if block.kind == "crontab" else lines


def keys_in(value):
    """Return the keys of a JSON value, at any depth."""
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def forelink_output(*arguments, folder=None):
    return subprocess.check_output([PROGRAM, *arguments], cwd=folder, text=True)


class Reader(ExitStack):
    """Follows one page, as its reader would."""

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self.folder = folder
        self.addCleanup = self.callback
        self.pubmed = MockPubmed(self)
        self.pubmed.papers = example_files.pubmed_records(until=example_files.LAST_YEAR - 1)
        self.pubmed.files = example_files.mesh_files()
        self.pubmed.publish_file("baseline/pubmed26n0001", example_files.field())
        for name, value in self.pubmed.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("FORELINK_TRIALS_URL", MockTrials(self, count=4).url)
        monkeypatch.setenv("PATH", str(folder / "build"), prepend=os.pathsep)
        self.namespace = {}
        self.address = self.paper_key = self.output = ""

    def follow(self, section):
        tables = [block for block in section if block.kind in ("Column", "Key")]
        kinds, written = {table.kind for table in tables}, set()
        for block in section:
            if block.kind in ("sh", "crontab"):
                for line in commands(block):
                    written |= self.names_written_by(line, kinds)
                    self.run_command(line)
            elif block.kind == "python":
                self.run_python(block.text)
            elif block.kind == "text":
                self.check_header(block.text.splitlines()[0])
            elif block.kind == "Request":
                for request, answer in rows(block):
                    self.check_route(*request.strip("`").split(), code_spans(answer))
        for table in tables:
            # A row of columns names them in its first cell. A row of keys goes on to those nested in them.
            cells = [row[0] if table.kind == "Column" else " ".join(row) for row in rows(table)]
            shown = {name for name in code_spans(" ".join(cells)) if not name.startswith("--")}
            assert sorted(shown - set(command_names()) - written) == []

    def shell(self, line, status=0):
        done = subprocess.run(["bash", "-ec", f"{SBATCH}\n{line}"], capture_output=True, text=True)
        assert done.returncode == status, f"{line}\n{done.stderr}"
        return done.stdout

    def run_command(self, line):
        if line in NOT_RUN:
            return
        assert line.startswith(RUN), line
        words = shlex.split(line)
        if words[1] == "update":
            self.pubmed.papers = example_files.pubmed_records(until=example_files.LAST_YEAR)
        if words[1] == "serve" or "--serve" in words:
            self.serve(words)
        elif words[0] == "curl":
            self.curl(line)
        elif "--device cuda" in line and STAND_IN:
            self.shell(shlex.join([STAND_IN, *words[1:]]))
        elif "--device cuda" in line:
            # The call is understood, or the status would be 2. It fails for want of a GPU.
            self.shell(f"CUDA_VISIBLE_DEVICES=-1 {line}", status=1)
        else:
            self.output = self.shell(line)

    def names_written_by(self, line, kinds):
        """Run a command for its columns and keys, and put the study back as it was."""
        line = re.sub(r" --(out|report) \S+", "", line) if not line.startswith("forelink fetch") else line
        study, names = Path("my.forelink"), set()
        for kind in kinds:
            before = study.read_bytes()
            text = self.shell(f"{line} --format {'tsv' if kind == 'Column' else 'json'}")
            study.write_bytes(before)
            if kind == "Column":
                names |= set(text.partition("\n")[0].split("\t"))
            elif "--summary summary.json" in line:
                names |= keys_in(json.loads(Path("summary.json").read_text()))
            else:
                is_json_lines = line.startswith("forelink papers")
                names |= keys_in(list(map(json.loads, text.splitlines() if is_json_lines else [text])))
        return names

    def check_header(self, line):
        """Where a page shows a command's table, the command prints those columns."""
        columns = re.split(r" {2,}", line)
        if len(columns) > 1:
            headers = [set(re.split(r" {2,}", each.strip())) for each in self.output.splitlines()]
            assert any(header.issuperset(columns) for header in headers), f"{line}\n{self.output}"

    def run_python(self, code):
        if SCHEDULER in code:
            from distributed import LocalCluster

            options = {"processes": False, "n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
            cluster = self.enter_context(LocalCluster(protocol="tcp", threads_per_worker=1, **options))
            code = code.replace(SCHEDULER, cluster.scheduler_address)
        exec(code, self.namespace)

    def serve(self, words):
        server = subprocess.Popen([*words, "--port", "0"], stdout=subprocess.PIPE, text=True)
        self.enter_context(server)
        self.callback(server.terminate)
        self.address = server.stdout.readline().split()[1]
        assert self.address.startswith("http://127.0.0.1:")
        OPENER.open(self.address).close()

    def curl(self, line):
        if not shutil.which("curl"):
            pytest.skip("curl is absent")
        self.shell(line.replace(SERVER, self.address) + " --fail-with-body")
        self.wait_for_job()

    def send(self, method, path, body=None):
        with OPENER.open(Request(self.address + path.removeprefix("/"), body, method=method)) as reply:
            text = reply.read()
            return json.loads(text) if "json" in reply.headers["Content-Type"] else None

    def wait_for_job(self):
        while (job := self.send("GET", "/api/job"))["state"] == "running":
            time.sleep(0.02)
        assert job["state"] != "failed", job["error"]

    def check_route(self, method, path, keys):
        upload = re.search(r"upload\?name=([^&]+)", path) if method == "POST" else None
        body = Path(upload[1]).read_bytes() if upload else None
        answer = self.send(method, path.replace("KEY", self.paper_key), body)
        assert sorted(set(keys) - set(command_names()) - keys_in(answer)) == [], f"{method} {path}"
        if isinstance(answer, dict) and answer.get("paper"):
            self.paper_key = answer["paper"]["key"]
        self.wait_for_job()


@cache
def command_names():
    return re.findall(r"^  ([a-z]+) {2,}\S", forelink_output("--help"), re.MULTILINE)


@cache
def flags_of(command):
    return set(re.findall(r"--[a-z][\w-]*", forelink_output(command, "--help")))


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A folder with all the files that the examples name, and a trained study."""
    folder = tmp_path_factory.mktemp("examples")
    example_files.write_files(folder)
    forelink_output("ingest", "my.forelink", "papers", "statements.tsv", "--vocab=terms.tsv", folder=folder)
    forelink_output("train", "my.forelink", "--horizon=3", folder=folder)
    (folder / "build").mkdir()
    (folder / "build" / "forelink").symlink_to(Path(PROGRAM).resolve())
    shutil.copy(folder / "my.forelink", folder / "build" / "demo.forelink")
    return folder


@pytest.mark.filterwarnings("ignore::forelink.ForelinkWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_write_what_the_page_shows(page, prepared, tmp_path, monkeypatch):
    shutil.copytree(prepared, tmp_path, symlinks=True, dirs_exist_ok=True)
    with Reader(tmp_path, monkeypatch) as reader:
        if page.name == "tutorial.md":
            Path("my.forelink").unlink()
            shutil.rmtree("papers")
        elif "mesh" in page.read_text():
            forelink_output("fetch", "--mesh")
        for section in sections(page):
            reader.follow(section)


def test_no_example_is_passed_over():
    lines = {line for block in blocks("sh", "crontab") for line in commands(block)}
    assert sorted(line for line in lines if not line.startswith(RUN)) == NOT_RUN
    kinds = {block.kind for page in PAGES for section in sections(page) for block in section}
    tested = {"sh", "crontab", "python", "json", "tsv", "cpp", "cmake", "text", "Column", "Key", "Request"}
    assert kinds == tested
    # One is a picture of the code, and one a message. The other blocks of text are tables of output.
    assert sum("  " not in block.text.splitlines()[0] for block in blocks("text")) == 2


def test_the_examples_name_no_address_that_the_tests_do_not_replace():
    for block in blocks("sh", "crontab", "python"):
        assert "://" not in block.text.replace(SERVER, "").replace(SCHEDULER, ""), block.text


def test_the_sample_files_are_read():
    for block in blocks("json", "tsv"):
        Path("sample").write_text(block.text)
        with forelink.Study() as study:
            if "year" in block.text:
                assert study.ingest("sample")["added"] == 1
            else:
                study.ingest([{"year": 2020, "title": "A report", "abstract": "On EXA."}], vocab="sample")
                assert study.info()["terms"] == 1


def test_the_cpp_example_is_the_project_that_test_install_builds():
    files = (ROOT / "tests" / "install" / "consumer").iterdir()
    built = {line.strip() for path in files for line in path.read_text().splitlines()}
    for block in blocks("cpp", "cmake"):
        assert set(block.text.splitlines()) <= built


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_flags_targets_and_python_names_in_the_text_exist(page):
    every_flag = set().union(*map(flags_of, command_names()))
    owners = {"forelink": forelink, "study": forelink.Study, "why": forelink.Explanation}
    for span in code_spans(prose(page)):
        first = next(iter(span.removeprefix("forelink ").split()))
        flags = set() if first in ("make", "cmake") else set(re.findall(r"--[a-z][\w-]*", span))
        assert flags <= (flags_of(first) if first in command_names() else every_flag), span
        if name := re.match(r"(forelink|study|why)\.([\w.]+)", span):
            reduce(getattr, name[2].split("."), owners[name[1]])
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:```sh\n|`)make ([\w-]+)", page.read_text())) <= set(targets)


def test_every_command_has_an_example():
    examples = "".join(block.text for block in blocks("sh"))
    assert len(command_names()) > 20
    assert [name for name in command_names() if f"forelink {name}" not in examples] == []


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name
)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
