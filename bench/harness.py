"""What the benchmarks share: the corpora, a timed process, and figures held against their targets."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "forelink"
SHARED = Path(os.environ.get("FORELINK_SHARED", ROOT.parent / "shared"))


@dataclass(frozen=True)
class Corpus:
    name: str
    papers: Path
    vocabulary: Path
    until: int
    horizon: int
    term: str
    # The least precision at 1,000 and at 10,000, and the least speed over the peer's.
    targets: tuple[float, float, float] | None = None

    @property
    def window(self) -> list[str]:
        return ["--until", str(self.until), "--horizon", str(self.horizon)]


def shared_corpus(
    name: str, vocabulary: str, until: int, horizon: int, term: str, targets: tuple[float, float, float]
) -> Corpus:
    data = SHARED / "data"
    return Corpus(name, data / f"{name}.jsonl.gz", data / vocabulary, until, horizon, term, targets)


EXAMPLE = ROOT / "examples" / "genes"
CORPORA = (
    shared_corpus("genes", "genes-vocab.tsv.gz", 2007, 5, "TP53", (0.58, 0.41, 40)),
    shared_corpus("drugs", "mesh.tsv.gz", 2001, 2, "Hypertension", (0.45, 0.3, 15)),
    shared_corpus("migraine", "mesh.tsv.gz", 1985, 2, "Migraine Disorders", (0.45, 0.292, 15)),
    Corpus("example", EXAMPLE / "papers.tsv.gz", EXAMPLE / "genes.tsv.gz", 2017, 4, "LRRK2"),
)
ALZHEIMER = Corpus(
    "alzheimer", SHARED / "data" / "alzheimer.xml.gz", SHARED / "data" / "mesh.tsv.gz", 2014, 5, "Microglia"
)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float


def run(*command: str | Path, cache: Path | None = None) -> Run:
    """Wall time, CPU time and peak resident memory of one process. The cache is empty by default."""
    with (
        tempfile.TemporaryFile("w+") as output,
        tempfile.TemporaryFile("w+") as errors,
        tempfile.TemporaryDirectory() as empty,
    ):
        environment = os.environ | {"FORELINK_CACHE": str(cache or empty)}
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, output.read(), usage.ru_utime + usage.ru_stime)


def is_present(path: Path) -> bool:
    if not path.exists():
        print(f"Skipped, since {path} is absent. FORELINK_SHARED names its place.")
    return path.exists()


class Report:
    def __init__(self) -> None:
        self.misses = 0

    def line(self, label: str, text: str, target: str = "", met: bool = True) -> None:
        self.misses += not met
        verdict = f"{target}: {'met' if met else 'MISSED'}" if target else ""
        print(f"  {label:32}{text:44}{verdict}".rstrip(), flush=True)

    def at_least(self, label: str, text: str, value: float, least: float | None) -> None:
        self.line(label, text, f"at least {least}" if least else "", value >= (least or 0))

    def at_most(self, label: str, text: str, value: float, most: float) -> None:
        self.line(label, text, f"at most {most}", value <= most)

    def finish(self) -> None:
        if self.misses:
            raise SystemExit(f"Targets missed: {self.misses}")
