"""Measures the tagger on BC5CDR, the ingest of PubMed XML beside Python's ElementTree, and how costs grow."""

import argparse
import csv
import gzip
import json
import os
import random
import resource
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median
from typing import Any
from xml.sax.saxutils import escape

from harness import PROGRAM, SHARED, Report, is_present, run

MESH = SHARED / "data" / "mesh.tsv.gz"
PAPERS = SHARED / "data" / "drugs.jsonl.gz"
# The branches of MeSH that count as each kind, and the least F1.
KINDS = {"Disease": (("C", "F03"), 0.77), "Chemical": (("D",), 0.66)}
FILES = 8
PARSE = """
import sys
from xml.etree.ElementTree import iterparse
for path in sys.argv[1:]:
    for _, element in iterparse(path):
        if element.tag == "PubmedArticle":
            element.clear()
"""


def read_mesh() -> list[dict[str, str]]:
    with gzip.open(MESH, "rt", encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def measure_tagger(split: str, report: Report) -> None:
    """Document-level F1, counting only the gold ids that the vocabulary has."""
    corpus = SHARED / "data" / "tagging" / f"bc5cdr-{split}.pubtator.gz"
    trees = {row["id"]: row["tree_numbers"].split("|") for row in read_mesh()}
    gold: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    texts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for cells in rows:
        if len(cells) >= 6:
            gold[cells[4]] |= {(cells[0], term) for term in cells[5].split("|") if term in trees}
        elif cells[0].count("|") >= 2:
            pmid, field, text = cells[0].split("|", 2)
            texts[pmid]["title" if field == "t" else "abstract"] = text
    # The tagger gets the text alone, so that it cannot learn from the annotations.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as bare:
        bare.writelines(json.dumps({"id": pmid, "year": 2015, **text}) + "\n" for pmid, text in texts.items())
        bare.flush()
        output = run(PROGRAM, "papers", bare.name, "--vocab", MESH, "--terms-from", "text").output
    tags = {
        (paper["id"], term) for paper in map(json.loads, output.splitlines()) for term in paper["term_ids"]
    }
    print(f"BC5CDR, {split} set")
    for kind, (branches, least) in KINDS.items():
        found = {tag for tag in tags if any(number.startswith(branches) for number in trees.get(tag[1], ()))}
        hits = len(found & gold[kind])
        score = 2 * hits / (len(found) + len(gold[kind]))
        text = f"{score:.3f} (precision {hits / len(found):.3f}, recall {hits / len(gold[kind]):.3f})"
        report.at_least(f"{kind} F1", text, score, least)


def article(pmid: int, paper: dict[str, Any], ids: dict[str, str], rng: random.Random, lean: bool) -> str:
    """With the authors, history and references of a baseline record, unless it is lean."""
    day = f"<Year>{paper['year']}</Year><Month>{rng.randint(1, 12):02}</Month>"
    day += f"<Day>{rng.randint(1, 28):02}</Day>"
    authors = "".join(
        f'<Author ValidYN="Y"><LastName>Name{rng.randrange(10**5)}</LastName><ForeName>A B</ForeName>'
        f"<Initials>AB</Initials><AffiliationInfo><Affiliation>Department {rng.randrange(999)} of Medicine, "
        "University Hospital.</Affiliation></AffiliationInfo></Author>\n"
        for _ in range(0 if lean else rng.randint(2, 8))
    )
    history = "".join(
        f'<PubMedPubDate PubStatus="{status}">{day}</PubMedPubDate>\n'
        for status in (() if lean else ("pubmed", "medline", "entrez"))
    )
    references = "".join(
        f"<Reference><Citation>J Example. 1990;{rng.randrange(99)}:1-9</Citation><ArticleIdList>"
        f'<ArticleId IdType="pubmed">{rng.randrange(10**7)}</ArticleId></ArticleIdList></Reference>\n'
        for _ in range(0 if lean else rng.randint(0, 20))
    )
    headings = "".join(
        f'<MeshHeading><DescriptorName UI="{ids.get(term, "")}" MajorTopicYN="N">{escape(term)}'
        "</DescriptorName></MeshHeading>\n"
        for term in paper["terms"]
    )
    return (
        f'<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">{pmid}</PMID>\n'
        f"<Article><Journal><JournalIssue><PubDate>{day}</PubDate></JournalIssue>"
        "<Title>J Example</Title></Journal>\n"
        f"<ArticleTitle>{escape(paper.get('title', ''))} {pmid}</ArticleTitle>\n"
        f"<Abstract><AbstractText>{escape(paper.get('abstract', ''))}</AbstractText></Abstract>\n"
        f"<AuthorList>{authors}</AuthorList></Article><MeshHeadingList>{headings}</MeshHeadingList>\n"
        f"</MedlineCitation><PubmedData><History>{history}</History><ArticleIdList>"
        f'<ArticleId IdType="doi">10.1000/{pmid}</ArticleId></ArticleIdList>\n'
        f"<ReferenceList>{references}</ReferenceList></PubmedData></PubmedArticle>\n"
    )


def articles(lean: bool) -> Iterator[str]:
    with gzip.open(PAPERS, "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    ids = {row["name"]: row["id"] for row in read_mesh()}
    rng = random.Random(0)
    for pmid in range(1, sys.maxsize):
        yield article(pmid, rng.choice(papers), ids, rng, lean)


def generate(folder: Path, megabytes: int, lean: bool) -> list[Path]:
    source = articles(lean)
    paths = [folder / f"part{k}.xml" for k in range(FILES)]
    for path in paths:
        with path.open("wb") as out:
            size = out.write(b'<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
            while size < megabytes * 1e6 / FILES:
                size += out.write(next(source).encode())
            out.write(b"</PubmedArticleSet>\n")
    return paths


def measure_ingest(megabytes: int, repeats: int, lean: bool, report: Report) -> None:
    with tempfile.TemporaryDirectory() as name:
        paths = generate(Path(name), megabytes, lean)
        study = Path(name) / "study"
        ours, theirs = [], []
        for _ in range(repeats):
            study.unlink(missing_ok=True)
            ours.append(run(PROGRAM, "ingest", study, *paths, "--vocab", MESH, "--format", "json"))
            theirs.append(run(sys.executable, "-c", PARSE, *paths))
    seconds, peer = (median(each.seconds for each in runs) for runs in (ours, theirs))
    memory = max(each.megabytes for each in ours)
    papers = json.loads(ours[0].output)["papers"]
    print(f"{megabytes} MB of {'lean' if lean else 'full'} PubMed records, {papers:,} papers")
    text = f"{peer / seconds:.2f} ({seconds:.1f} s against {peer:.1f} s)"
    report.at_least("speed over ElementTree", text, peer / seconds, 1.5)
    report.at_most("memory, MB", f"{memory:.0f}", memory, 1000)


def ingest_seconds(
    folder: Path, source: Path, repeats: int, start: Path | None = None
) -> tuple[float, float]:
    """The least wall time and the least CPU time of an ingest into a new study, or into a copy of `start`."""
    study, walls, cpus = folder / "study", [], []
    for _ in range(repeats):
        study.unlink(missing_ok=True)
        if start:
            shutil.copy(start, study)
            os.sync()
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        walls.append(run(PROGRAM, "ingest", study, source).seconds)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(walls), min(cpus)


def write_records(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(record) + "\n" for record in records)
    return path


def measure_long_table(folder: Path, repeats: int, report: Report) -> None:
    for label, papers in (("more papers", None), ("more terms a paper", 20)):
        seconds = []
        for rows in (50_000, 500_000):
            count = papers or rows // 10
            lines = (f"p{k % count},2001,t{(k // count + k % count) % 30_000}\n" for k in range(rows))
            (folder / "long.csv").write_text("id,year,term\n" + "".join(lines))
            seconds.append(ingest_seconds(folder, folder / "long.csv", repeats)[1])
        ratio = seconds[1] / seconds[0]
        text = f"{ratio:.1f} ({seconds[1]:.2f} s of CPU against {seconds[0]:.2f} s)"
        report.at_most(f"10 x rows, {label}", text, ratio, 12)


def measure_growth(repeats: int, report: Report) -> None:
    with gzip.open(PAPERS, "rt", encoding="utf-8") as lines:
        real = [json.loads(line) for line in lines]
    papers = [
        real[k % len(real)] | {"id": str(k + 1), "title": f"{real[k % len(real)].get('title', '')} {k}"}
        for k in range(100_010)
    ]
    print("How the cost of an ingest grows")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure_long_table(folder, repeats, report)

        (folder / "files").mkdir()
        for paper in papers[:5000]:
            write_records(folder / "files" / paper["id"], [paper])
        many = ingest_seconds(folder, folder / "files", repeats)[0]
        one = ingest_seconds(folder, write_records(folder / "one", papers[:5000]), repeats)[0]
        report.at_most(
            "5,000 files, extra seconds",
            f"{many - one:.1f} ({many:.1f} s against {one:.1f} s)",
            many - one,
            10,
        )

        for label, has_terms in (("keywords", True), ("only texts", False)):
            own = [
                {key: value for key, value in paper.items() if has_terms or key != "terms"}
                for paper in papers
            ]
            for paper in own[-10:] if has_terms else []:
                paper["terms"] = [*paper["terms"], f"new keyword {paper['id']}"]
            first = ingest_seconds(folder, write_records(folder / "first", own[:-10]), repeats)
            start = (folder / "study").replace(folder / "start")
            added = ingest_seconds(folder, write_records(folder / "ten", own[-10:]), repeats, start)
            for clock, part, whole in zip(("wall", "CPU"), added, first, strict=True):
                text = f"{part / whole:.3f} ({part:.2f} s against {whole:.2f} s)"
                report.at_most(f"10 more, {label}, {clock}", text, part / whole, 0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("train", "dev"), default="dev")
    parser.add_argument("--megabytes", type=int, default=1000, help="0 skips the ingest")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    report = Report()
    if is_present(MESH):
        measure_tagger(args.split, report)
        measure_growth(args.repeats, report)
        for lean in (False, True) if args.megabytes else ():
            measure_ingest(args.megabytes, args.repeats, lean, report)
    report.finish()


if __name__ == "__main__":
    main()
