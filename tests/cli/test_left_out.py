"""No retracted or negated statement is taken for a plain one."""

from support import Case, article, article_set

HEADER = "subject\trelation\tobject\tyear\tpmid"


class LeftOut(Case):
    def ingest(self, name, text, study="study"):
        self.messages = self.run_program("ingest", study, self.write(name, text)).stderr
        return self.json("info", study)

    def test_an_unknown_value_of_negated_is_reported_with_its_line(self):
        values = ["t", "1.0", "TRUE", "f", "", "perhaps"]
        rows = "".join(f"Drug{k}\ttreats\tGout\t2001\t{k + 1}\t{cell}\n" for k, cell in enumerate(values))
        info = self.ingest("stated.tsv", f"{HEADER}\tnegated\n{rows}")
        self.assertEqual(info["relations"], {"not treats": 3, "treats": 2})
        self.assertRegex(self.messages, "stated.tsv.*line 7.*negated is 'perhaps'")

    def test_a_pmid_that_cannot_be_read_is_reported(self):
        self.ingest("stated.tsv", f"{HEADER}\nZinc\ttreats\tGout\t2001\t1.23E+06\n")
        self.assertIn("no whole number, and is ignored (line 2 has '1.23E+06')", self.messages)

    def test_negation_holds_in_json_and_in_an_edge_list(self):
        stated = {"subject": "Zinc", "relation": "treats", "object": "Gout", "year": 2001}
        records = [
            stated | {"negated": value, "pmid": k + 1} for k, value in enumerate([True, 1.0, None, False])
        ]
        self.assertEqual(self.ingest("stated.jsonl", records)["relations"], {"not treats": 2, "treats": 2})
        edges = "source,target,time,relation,negated\nZinc,Gout,2001,treats,t\nIron,Gout,2001,treats,f\n"
        self.assertEqual(
            self.ingest("edges.csv", edges, "edges")["relations"], {"not treats": 1, "treats": 1}
        )

    def test_a_column_retracted_holds_for_papers_and_for_statements(self):
        rows = "".join(f"{k},2001,a{k};b,{cell}\n" for k, cell in enumerate(["t", "1.0", "FALSE", ""]))
        self.assertEqual(self.ingest("papers.csv", "id,year,terms,retracted\n" + rows)["papers"], 2)
        rows = "Zinc\ttreats\tGout\t2001\t7\tTrue\nZinc\tcauses\tGout\t2001\t8\tFalse\n"
        info = self.ingest("stated.tsv", f"{HEADER}\tretracted\n{rows}", "stated")
        self.assertEqual(info["relations"], {"causes": 1})

    def test_no_statement_of_a_retracted_pmid_counts_whichever_comes_first(self):
        rows = "Zinc\ttreats\tGout\t2001\t7\nIron\ttreats\tGout\t1990\t7\nZinc\tcauses\tAcne\t2001\t8\n"
        files = {
            "stated.tsv": f"{HEADER}\n{rows}",
            "retracted.xml": article_set(article(7, ["Zinc", "Gout"], kind="Retracted Publication")),
            "before.xml": article_set(article(7, ["Zinc", "Gout"])),
        }
        for study, names in (("a", list(files)), ("b", reversed(files))):
            info = [self.ingest(name, files[name], study) for name in names][-1]
            self.assertEqual((info["relations"], info["papers"], info["links"]), ({"causes": 1}, 1, 1))

    def test_the_rows_of_a_pmid_need_not_be_adjacent(self):
        rows = [f"Drug{k // 3}\ttreats\tDisease{k % 7}\t2001\t{k % 3 + 1}\n" for k in range(60)]
        apart = self.ingest("apart.tsv", HEADER + "\n" + "".join(rows), "apart")
        together = self.ingest("together.tsv", HEADER + "\n" + "".join(sorted(rows, key=lambda row: row[-2])))
        self.assertEqual((apart["papers"], apart["relations"]), (3, {"treats": 60}))
        self.assertEqual(apart["links"], together["links"])
        again = self.json("ingest", "apart", self.write("copy.tsv", HEADER + "\n" + "".join(rows) + "\n"))
        self.assertEqual((again["added"], again["updated"]), (0, 0))
