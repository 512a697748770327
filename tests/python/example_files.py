"""Makes up the small field on which the docs' examples run, with the file and term names that they use."""

import gzip
import json
import time
from pathlib import Path

from support import as_table, make_papers, make_statements

DRUGS = ["Anticoagulants", "Magnesium", "Pravastatin", "Serotonin", "5-HT", "Sertraline", "Simvastatin"]
DISEASES = ["Hypercholesterolemia", "Migraine Disorders", "Seizures"]
SIGNS = ["Aura", "Nausea", "Photophobia", "Scotoma", "Vertigo", "Yawning"]
TERMS = 80
# As in `make_papers`, terms with near numbers share papers. Even ones are drugs, and odd ones diseases.
NAMES = (
    {f"Term{k:03}": f"Ailment{k:02}" if k % 2 else f"Drug{k:02}" for k in range(TERMS)}
    | dict(zip((f"Term{k:03}" for k in range(50, TERMS, 2)), DRUGS, strict=False))
    | dict(zip((f"Term{k:03}" for k in range(21, TERMS, 2)), DISEASES, strict=False))
)
LAST_YEAR = 2021


def field():
    """Return papers of 2010 to 2021. Magnesium never meets migraine, but a term below it does."""
    papers = []
    for paper in make_papers(900, TERMS):
        terms = sorted({NAMES[term] for term in paper["terms"]})
        if "Migraine Disorders" in terms:
            terms = [term for term in terms if term not in ("Magnesium", "Anticoagulants")]
        papers.append(paper | {"year": paper["year"] + 10, "terms": terms})
    papers.append({"id": "2000", "year": 2015, "terms": ["Migraine Disorders", "Magnesium Sulfate"]})
    for paper in papers:
        paper["title"] = f"Report {paper['id']} on {paper['terms'][0]}"
        paper["abstract"] = f"We studied {' with '.join(paper['terms'])}."
    return papers


def vocabulary():
    entries = [
        {
            "id": f"V{k}",
            "name": name,
            "tree_numbers": f"{'C10' if k % 2 else 'D02'}.{k // 10}.{k // 6}.{k}",
            "kind": "disease" if k % 2 else "drug",
            "description": "A statin that lowers cholesterol" if "statin" in name else f"Of family{k // 10}",
        }
        for k, name in enumerate(NAMES.values())
    ]
    parent = next(entry for entry in entries if entry["name"] == "Magnesium")
    child = {"id": "V100", "name": "Magnesium Sulfate", "tree_numbers": f"{parent['tree_numbers']}.1"}
    return [*entries, parent | child]


def statements():
    """Return statements that Sertraline causes several things, but only treats Seizures."""
    names = list(NAMES.values())
    rows = []
    for row in make_statements(500):
        drug, disease = 2 * int(row["subject"][-2:]), 2 * int(row["object"][-3:]) + 1
        row |= {"subject": names[drug % TERMS], "object": names[disease % TERMS], "year": row["year"] + 10}
        if row["object"] not in ("Seizures", "Migraine Disorders") or row["subject"] not in DRUGS:
            rows.append(row)
    return [*rows, rows[0] | {"subject": "Sertraline", "relation": "treats", "object": "Seizures"}]


def mesh_files():
    """Return the vocabulary as the files of the National Library of Medicine."""
    descriptors = "".join(
        f"<DescriptorRecord><DescriptorUI>{entry['id']}</DescriptorUI>"
        f"<DescriptorName><String>{entry['name']}</String></DescriptorName>"
        f"<TreeNumberList><TreeNumber>{entry['tree_numbers']}</TreeNumber></TreeNumberList></DescriptorRecord>"
        for entry in vocabulary()
    )
    supplement = (
        "<SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI><SupplementalRecordName>"
        "<String>Examplol</String></SupplementalRecordName></SupplementalRecord>"
    )
    year = time.gmtime().tm_year
    texts = {
        f"/desc{year}.gz": f"<DescriptorRecordSet>{descriptors}</DescriptorRecordSet>",
        f"/supp{year}.gz": f"<SupplementalRecordSet>{supplement}</SupplementalRecordSet>",
    }
    return {name: gzip.compress(text.encode()) for name, text in texts.items()}


def pubmed_records(until):
    """Return the papers up to a year for `MockPubmed`.

    Each neighbor of the query "migraine" costs requests, so it has few. Two of them bring all the other
    papers. The rest are its own field, a ring of six signs.
    """
    records = {}
    for k, paper in enumerate(field()):
        signs = [SIGNS[(k // 15 + step) % len(SIGNS)] for step in (0, 1)]
        terms = ["migraine", *signs] if k % 15 == 0 else paper["terms"]
        if paper["year"] <= until:
            records[int(paper["id"])] = (f"{paper['year']}/05/03", [*terms, "Pain" if k % 2 else "Brain"])
    return records


def as_lines(papers):
    return "".join(json.dumps(paper) + "\n" for paper in papers)


def as_ris(papers):
    return "".join(
        f"TY  - JOUR\nTI  - {paper['title']}\nAB  - {paper['abstract']}\nPY  - {paper['year']}\n"
        + "".join(f"KW  - {term}\n" for term in paper["terms"])
        + "ER  - \n"
        for paper in papers
    )


def write_files(folder: Path) -> None:
    papers = field()
    relevant = [paper for paper in papers if "Ailment01" in paper["terms"]]
    pile = relevant[8:] + [paper for paper in papers[:150] if paper not in relevant]
    hit, miss = pile[0]["title"], pile[-1]["title"]
    files = {
        "papers/early.jsonl": as_lines(papers[:-40]),
        "export.ris": as_ris(papers[-45:]),
        "neurology/all.jsonl": as_lines(papers),
        **{f"baseline/{k}.jsonl": as_lines(papers[k::4]) for k in range(4)},
        "terms.tsv": as_table(vocabulary()),
        "statements.tsv": as_table(statements()),
        "pairs.csv": "term_a,term_b\nMigraine Disorders,Magnesium\nDrug00,Ailment01\n",
        "scores.csv": "term_a,term_b,score\nMigraine Disorders,Magnesium,0.5\n",
        "extra.txt": "Examplol\n",
        "stop.txt": "Drug00\n",
        "seeds.ris": as_ris(relevant[:8]),
        "search.ris": as_ris(pile),
        "done.csv": f"title,decision\n{hit},include\n{miss},exclude\n",
        "ann.csv": f"title,decision\n{hit},include\n{miss},exclude\n",
        "bob.csv": f"title,decision\n{hit},include\n{miss},include\n",
        "curated.csv": "title,abstract,gene\n"
        + "".join(f"{each['title']},{each['abstract']},{each['terms'][0]}\n" for each in papers[200:300]),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
