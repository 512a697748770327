"""Genes that only a text names, and terms that a study lacks."""

import json

from support import WINDOW, Case, make_papers, pair_of

MESH = """id\tname\ttree_numbers\tsynonyms
D1\tProgranulins\tD12.644.276.900\t
D2\tLewy Body Disease\tC10.228.140\t
D3\tCats\tB01.050.150\tCat
D4\tDDT\tD02.455.526\t
D7\tAlzheimer Disease\tC10.228.380\t
"""
PAPERS = [
    {"title": "TDP-43 protein in Lewy body disease", "terms": ["Lewy Body Disease"]},
    {"title": "TARDBP mutations in dementia", "terms": ["TDP-43"]},
    {"title": "GPNMB and GRN expression in microglia", "terms": ["GRN"]},
    {"title": "Some genes, including progranulin (GRN), act in neurons", "terms": ["Progranulins"]},
    {"title": "Catalase and D-dopachrome tautomerase in liver cells", "terms": ["Cats", "DDT"]},
    {"title": "Alzheimer disease (AD) in patients", "terms": ["Alzheimer Disease"]},
    {"title": "Inclusions of four types (A-D) in neurons", "terms": ["Inclusions"]},
]


class Genes(Case):
    def ingest(self, study, *flags):
        papers = [{"id": str(k + 1), "year": 2001, **paper} for k, paper in enumerate(PAPERS)]
        self.run_program("ingest", study, self.write("papers.jsonl", papers), *flags)

    def concept(self, study, name):
        [found] = self.json("concepts", study, name)
        return found["name"], found["papers"]

    def test_genes_are_terms_with_mesh_and_with_no_vocabulary(self):
        mesh = ("--vocab", self.write("mesh.tsv", MESH))
        for study, flags in {"mesh": mesh, "none": (), "lean": (*mesh, "--lean")}.items():
            self.ingest(study, *flags)
            self.assertEqual(self.concept(study, "GPNMB"), ("GPNMB", 1), study)
            self.assertEqual(self.concept(study, "TDP-43")[1], 2, study)
            self.assertEqual(self.concept(study, "GRN"), ("Progranulins", 2), study)
            self.assertEqual(self.concept(study, "Alzheimer Disease")[1], 1, study)

    def test_a_gene_is_not_the_heading_that_is_spelled_like_it(self):
        self.ingest("study", "--vocab", self.write("mesh.tsv", MESH))
        done = self.run_program("papers", "papers.jsonl", "--vocab", "mesh.tsv")
        ids = json.loads(done.stdout.splitlines()[4])["term_ids"]
        self.assertEqual(ids, ["D3", "D4", "NCBIGene:847", "NCBIGene:1652"])
        self.assertEqual(self.concept("study", "NCBIGene:1652"), ("DDT gene", 1))

    def test_given_terms_and_other_vocabularies_get_no_genes(self):
        self.ingest("given", "--terms-from", "given")
        self.assertEqual(self.concept("given", "GRN"), ("GRN", 1))
        self.refuses(["concepts", "given", "GPNMB"], "of 1 paper names it", "--terms-from both")
        self.ingest("own", "--vocab", self.write("own.txt", "Microglia\n"))
        self.refuses(["concepts", "own", "GPNMB"], "of 1 paper names it", "--extra-terms")

    def test_a_term_that_only_texts_name_is_not_denied(self):
        papers = make_papers(400)
        for paper in papers[:3] + papers[-1:]:
            paper["abstract"] = "We saw ghost tangles, and Term001."
        past = sum("ghost" in paper.get("abstract", "") and paper["year"] <= 2008 for paper in papers)
        stop = ("--stop-list", self.write("stop.txt", "Term001\n"))
        self.run_program("ingest", "study", self.write("p.jsonl", papers), *stop)
        self.run_program("train", "study", *WINDOW)
        self.refuses(["predict", "study", "--term", "ghost tangles"], f"of {past} paper", "--extra-terms")
        self.refuses(["concepts", "study", "ghost tangles"], "of 4 papers names it")
        self.refuses(["predict", "study", "--term", "Term001"], "stop list")
        self.refuses(["predict", "study", "--term", "spirit tangles"], "no paper up to 2008 has it.")
        listed = self.write("list.txt", "Term002\nghost tangles\n")
        done = self.run_program("predict", "study", "--term", "Term003", "--candidates", listed)
        self.assertIn("unknown term 'ghost tangles': the title or abstract of", done.stderr)

    def test_a_row_whose_terms_one_text_names_is_pointed_out(self):
        papers = make_papers(400)
        query = ("discover", "p.jsonl", "--vocab", self.write("mesh.tsv", MESH), *WINDOW, "--top", 1)
        self.write("p.jsonl", [{**paper, "title": f"Paper {paper['id']}"} for paper in papers])
        a, b = pair_of(self.json(*query)[0])
        self.assertNotIn("names both terms", self.run_program(*query).stderr)
        papers.append({"id": "x", "year": 2001, "title": f"On {a} and {b}", "terms": []})
        self.write("p.jsonl", [{"title": f"Paper {paper['id']}", **paper} for paper in papers])
        self.assertIn(f"names both terms of 1 row: {a} ~ {b}", self.run_program(*query).stderr)
