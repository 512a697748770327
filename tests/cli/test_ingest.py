import gzip
import json

from support import Case, article, article_set, links, make_papers, make_vocabulary


class Ingest(Case):
    def counts(self, *arguments, study="study"):
        self.run_program("ingest", study, *arguments)
        info = self.json("info", study)
        return info["papers"], info["terms"], info["links"]

    def test_every_format_and_wrapper_gives_the_same_study(self):
        papers = make_papers(300)
        expected = (300, len({term for paper in papers for term in paper["terms"]}), len(links(papers, 3000)))
        table = "PMID\tYear\tTerms\n" + "".join(
            f"{p['id']}\t{p['year']}\t{'|'.join(p['terms'])}\n" for p in papers
        )
        long = "id,year,term\n" + "".join(
            f"{p['id']},{p['year']},{term}\n" for p in papers for term in p["terms"]
        )
        half = len(table) // 2
        files = {
            "a.jsonl": papers,
            "b.json": json.dumps(papers, indent=2),
            "c.txt": table.replace("\n", "\r\n").encode("utf-16"),
            "d.csv": gzip.compress(table[:half].encode()) + gzip.compress(table[half:].encode()),
            "e.csv": long,
            "f.xml.gz": gzip.compress(article_set(*(article(p["id"], p["terms"]) for p in papers)).encode()),
        }
        for name, content in files.items():
            with self.subTest(name):
                self.assertEqual(self.counts(self.write(f"in/{name}", content), study=name), expected)
        self.write("in/README.md", "# Notes\nMade on a Tuesday.\n")
        self.write("in/.hidden", b"\0\1\2")
        summary = self.json("ingest", "in/all", "in")
        self.assertEqual((summary["files"], summary["files_skipped"], summary["papers"]), (6, 1, 300))
        self.run_program("ingest", "piped", "-", input=table)
        self.assertEqual(self.json("info", "piped")["links"], expected[2])

    def test_again_adds_and_updates(self):
        papers = [{"id": f"p{k}", "year": 2001, "terms": ["a", f"b{k}"]} for k in range(3)]
        self.assertEqual(self.counts(self.write("a.jsonl", papers)), (3, 4, 3))
        update = [papers[0], papers[1] | {"terms": []}, {"id": "p9", "year": 2002, "terms": ["a", "b0"]}]
        summary = self.json("ingest", "study", self.write("b.jsonl", update))
        self.assertEqual(
            [summary[key] for key in ("added", "updated", "unchanged", "papers", "links")], [1, 1, 1, 4, 2]
        )

    def test_records_without_ids_count_once_however_often_they_are_read(self):
        name = self.write("a.csv", "year,terms\n2001,a;b\n2001,a;b\n2002,a;c\n")
        self.assertEqual(self.counts(name), (3, 3, 2))
        self.assertEqual(self.counts(name, name), (3, 3, 2))

    def test_one_paper_from_several_sources_counts_once_and_loses_nothing(self):
        xml = self.write("a.xml", article_set(article(1, "ab", doi="10.1/x"), article(2, "cd")))
        bare = self.write("b.csv", "PMID,Title,Publication Year\n1,The paper numbered 1,2001\n")
        scopus = "Title,Year,DOI,Author Keywords,EID\n"
        scopus += "Other,2001,10.1/X,e,2-s2.0-1\nTHE PAPER NUMBERED 2.,2001,,f,2-s2.0-2\n"
        self.assertEqual(self.counts(xml, bare, self.write("c.csv", scopus)), (2, 6, 6))
        self.assertEqual(self.counts("c.csv", bare, xml, study="reversed"), (2, 6, 6))

    def test_different_pmids_or_dois_are_different_papers(self):
        same = {"year": 2001, "title": "One and the same title", "terms": ["a", "b"]}
        ids = [
            {"pmid": 1},
            {"pmid": 2},
            {"id": "r", "doi": "10.1/a", "pmid": 3},
            {"id": "r", "doi": "10.1/b", "pmid": 4},
        ]
        self.assertEqual(self.counts(self.write("a.jsonl", [same | each for each in ids]), "a.jsonl")[0], 4)

    def test_row_numbers_taken_for_ids_are_pointed_out(self):
        files = [
            self.write(f"{k}.csv", f"id,year,title,terms\n1,2001,Paper of file {k},a;b\n") for k in range(2)
        ]
        self.assertIn("--id-column none", self.run_program("ingest", "study", *files).stderr)
        self.assertEqual(self.counts(*files, "--id-column", "none", study="apart")[0], 2)

    def test_versions_deletions_and_retractions(self):
        first = article_set(article(1, "ab", 2), article(2, "cd"), article(3, "ef"))
        second = article_set(
            article(1, "xyz", 1),
            article(3, "ef", kind="Retracted Publication"),
            "<DeleteCitation><PMID>2</PMID></DeleteCitation>",
        )
        summary = self.json("ingest", "study", self.write("1.xml", first), self.write("2.xml", second))
        self.assertEqual((summary["papers"], summary["terms"], summary["deleted"]), (1, 2, 1))
        self.assertEqual(summary["left_out"], {"retracted": 1})

    def test_what_is_skipped_is_counted_and_located(self):
        good = [
            json.dumps({"id": k, "year": year, "terms": ["a", "b"]})
            for k, year in enumerate([2001, None, 2099, "soon"], 1)
        ]
        name = self.write("a.jsonl", "\n".join([*good[:2], "{oops}", *good[2:]]))
        self.refuses(["ingest", "study", name, "--strict"], "a.jsonl, line 3")
        done = self.run_program("ingest", "study", name)
        self.assertIn("a.jsonl, line 3", done.stderr)
        self.assertIn("1 broken record", done.stdout)
        self.assertIn("1 (no year), 1 (unreadable year), 1 (year in the future)", done.stdout)
        self.assertEqual(self.json("info", "study")["papers_by_year"], {"2001": 1})

    def test_values_that_are_only_partly_read_are_pointed_out(self):
        name = self.write("a.csv", "pmid,date,terms\n1.2E+07,2001-02-03,a\n7,03/02/2001,a\n")
        warnings = self.run_program("papers", name).stderr
        self.assertRegex(warnings, r"1 record with a PMID .*line 2 has '1.2E\+07'")
        self.assertRegex(warnings, "1 record with a date in which day and month .*line 3 has '03/02/2001'")

    def test_a_wide_paper_is_kept_and_makes_no_links(self):
        papers = [{"id": "1", "year": 2001, "terms": [f"g{k}" for k in range(201)]}]
        summary = self.json("ingest", "study", self.write("a.jsonl", papers))
        self.assertEqual((summary["papers"], summary["links"], summary["papers_over_max_terms"]), (1, 0, 1))
        self.assertEqual(self.counts("--max-terms", 201), (1, 201, 201 * 100))

    def test_given_keeps_spellings_and_both_resolves_them_whenever_the_vocabulary_comes(self):
        terms = ["Term001", "Alias1", "TERM002", "Other", "other"]
        papers = self.write("a.jsonl", [{"id": "1", "year": 2001, "terms": terms}])
        vocabulary = ("--vocab", self.write("v.tsv", make_vocabulary()))
        given = json.loads(self.run_program("papers", papers, *vocabulary, "--terms-from", "given").stdout)
        self.assertEqual((given["terms"], given["term_ids"]), (terms, ["V1", "V1", "V2", "", ""]))
        both = json.loads(self.run_program("papers", papers, *vocabulary).stdout)
        self.assertEqual(both["terms"], ["Term001", "Term002", "Other"])
        self.assertEqual(self.counts(papers), (1, 4, 6))
        self.assertEqual(self.counts(*vocabulary), (1, 3, 3))
        self.assertEqual(self.counts("--terms-from", "given"), (1, 5, 10))
        self.assertEqual(self.counts(papers), (1, 5, 10))

    def test_papers_lists_every_record_in_order(self):
        name = self.write("a.csv", "id,year,title,abstract,terms\n2,2001,T,A,x;y\n1,,,,\n2,2002,,,z\n")
        lines = [json.loads(line) for line in self.run_program("papers", name).stdout.splitlines()]
        self.assertEqual(
            [
                [line[key] for key in ("id", "year", "title", "abstract", "terms", "left_out")]
                for line in lines
            ],
            [
                ["2", 2001, "T", "A", ["x", "y"], None],
                ["1", None, "", "", [], "no year"],
                ["2", 2002, "", "", ["z"], None],
            ],
        )

    def test_annotations_take_their_date_from_another_input_in_either_order(self):
        files = [
            self.write("a.pubtator", "5|t|A\n5\t0\t1\tSalt\tChemical\tD1\n"),
            self.write("b.nbib", "PMID- 5\nDP  - 2001\nMH  - Heart\n"),
            self.write(
                "c.ris", "".join(f"TY  - JOUR\nID  - 5\nPY  - 2002\nTI  - {k}\nER  -\n" for k in "xy")
            ),
        ]
        for name, order in (("one", files), ("two", files[::-1] + files)):
            summary = self.json("ingest", name, *order)
            self.assertEqual((summary["papers"], summary["links"]), (3, 1))
