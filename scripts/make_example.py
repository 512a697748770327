#!/usr/bin/env python3
"""Rebuild examples/genes from Debian's r-bioc-org.hs.eg.db, which it downloads but does not install."""

import argparse
import bisect
import gzip
import shutil
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

PACKAGE = "r-bioc-org.hs.eg.db"
EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "genes"
MOST_BYTES = 4_000_000
MOST_GENES = 20
# The package was made during 2022, so that year is incomplete.
LAST_YEAR = 2021

# The first PMID of each year from 1997 on, in thousands. examples/genes/README.md says how exact they are.
YEAR_BEFORE = 1996
FIRST_PMIDS = (
    *(9050, 9480, 10030, 10680, 11200, 11830, 12540, 14720, 15650, 16400, 17220, 18180, 19130),
    *(20050, 21190, 22210, 23230, 24330, 25500, 26680, 27910, 29110, 30500, 31720, 33250, 34860),
)


def estimate_year(pmid: int) -> int:
    return YEAR_BEFORE + bisect.bisect_right(FIRST_PMIDS, pmid // 1000)


def unpack(deb: Path | None, folder: Path) -> None:
    if deb is None:
        subprocess.run(["apt-get", "download", PACKAGE], cwd=folder, check=True)
        deb = next(folder.glob("*.deb"))
    subprocess.run(["dpkg-deb", "--extract", deb, folder], check=True)


def write_table(path: Path, header: list[str], rows: Iterable[list[str]]) -> None:
    text = "".join("\t".join(row) + "\n" for row in [header, *rows])
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def write_example(database: sqlite3.Connection) -> None:
    genes = {
        row: (int(gene_id), symbol, name)
        for row, gene_id, symbol, name in database.execute(
            "SELECT _id, gene_id, symbol, gene_name FROM genes JOIN gene_info USING (_id)"
            " JOIN genetype USING (_id) WHERE gene_type = 'protein-coding'"
        )
    }
    genes_of: defaultdict[int, set[int]] = defaultdict(set)
    for row, pmid in database.execute("SELECT _id, pubmed_id FROM pubmed"):
        genes_of[int(pmid)].add(row)
    papers = {
        pmid: coding
        for pmid, rows in sorted(genes_of.items())
        if len(rows) <= MOST_GENES and estimate_year(pmid) <= LAST_YEAR
        if len(coding := rows & genes.keys()) >= 2
    }
    aliases: defaultdict[int, set[str]] = defaultdict(set)
    for row, alias in database.execute("SELECT _id, alias_symbol FROM alias"):
        aliases[row].add(alias)

    write_table(
        EXAMPLE / "papers.tsv.gz",
        ["pmid", "estimated_year", "terms"],
        (
            [str(pmid), str(estimate_year(pmid)), "|".join(sorted({genes[row][1] for row in rows}))]
            for pmid, rows in papers.items()
        ),
    )
    used = sorted((*genes[row], row) for row in set().union(*papers.values()))
    write_table(
        EXAMPLE / "genes.tsv.gz",
        ["id", "name", "synonyms", "description"],
        (
            [f"NCBIGene:{gene_id}", symbol, "|".join(sorted(aliases[row] - {symbol})), name]
            for gene_id, symbol, name, row in used
        ),
    )
    print(f"{len(papers):,} papers, {len(used):,} genes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deb", type=Path, help="a copy of the package, in place of a download")
    deb = parser.parse_args().deb
    EXAMPLE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack(deb, folder)
        with closing(sqlite3.connect(next(folder.rglob("org.Hs.eg.sqlite")))) as database:
            write_example(database)
        shutil.copyfile(folder / "usr/share/doc" / PACKAGE / "copyright", EXAMPLE / "LICENSE")
    size = sum(path.stat().st_size for path in EXAMPLE.iterdir())
    if size > MOST_BYTES:
        raise SystemExit(f"{EXAMPLE} takes {size:,} bytes, over the limit of {MOST_BYTES:,}.")
    print(f"{size:,} bytes in {EXAMPLE}")


if __name__ == "__main__":
    main()
