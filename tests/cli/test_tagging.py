import json

from support import WINDOW, Case, make_papers, make_vocabulary, pair_of


def as_text(papers, indexed=lambda paper: False):
    """The papers with their terms in the title, and as headings only where they are indexed."""
    return [
        {
            "id": paper["id"],
            "year": paper["year"],
            "title": f"On {' with '.join(paper['terms'])} ({paper['id']})",
            "terms": paper["terms"] if indexed(paper) else [],
        }
        for paper in papers
    ]


class Tagging(Case):
    def papers(self, records, *flags):
        done = self.run_program("papers", self.write("papers.jsonl", records), *flags)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def size(self, study):
        info = self.json("info", study)
        return info["terms"], info["links"]

    def test_each_source_of_terms(self):
        paper = {"year": 2001, "title": "Café: Alias1", "abstract": "Ünd term-002.", "terms": ["alias3"]}
        flags = ("--vocab", self.write("v.tsv", make_vocabulary()), "--terms-from")
        self.assertEqual(self.papers([paper], *flags, "given")[0]["terms"], ["alias3"])
        self.assertEqual(self.papers([paper], *flags, "text")[0]["term_ids"], ["V1", "V2"])
        [both] = self.papers([paper], *flags, "both")
        self.assertEqual(both["terms"], ["Term003", "Term001", "Term002"])
        quoted = [both[each["field"]][each["start"] : each["end"]] for each in both["mentions"]]
        self.assertEqual(quoted, ["Alias1", "term-002"])

    def test_text_gives_the_graph_that_headings_give_whatever_comes_first(self):
        papers = make_papers(400)
        vocabulary = ("--vocab", self.write("v.tsv", make_vocabulary()))
        self.run_program("ingest", "given", self.write("given.jsonl", papers))
        first, second = (
            self.write("1.jsonl", as_text(papers[:200])),
            self.write("2.jsonl", as_text(papers[200:])),
        )
        for study, steps in {
            "a": [(first, *vocabulary), (second,)],
            "b": [(second,), (first,), vocabulary],
        }.items():
            for step in steps:
                self.run_program("ingest", study, *step)
            self.assertEqual(self.size(study), self.size("given"))

    def test_headings_support_an_ambiguous_word_in_a_study_too(self):
        vocabulary = (
            "name\ttree_numbers\nShock\tC23.550.835\nShock, Surgical\tC23.550.835.775\nZinc\tD01.268\n"
        )
        flags = ("--vocab", self.write("v.tsv", vocabulary), "--terms-from", "text")
        for terms, found in [([], ["Zinc"]), (["Shock, Surgical"], ["Zinc", "Shock"])]:
            paper = {"id": "1", "year": 2001, "title": "Zinc and shock", "terms": terms}
            self.assertEqual(self.papers([paper], *flags)[0]["terms"], found)
            self.run_program("ingest", "study", "papers.jsonl", *flags)
            self.assertEqual(self.size("study"), (len(found), len(found) - 1))

    def test_an_updated_text_is_tagged_again(self):
        vocabulary = ("--vocab", self.write("v.tsv", make_vocabulary()))
        for title, size in [("Term001 and Term002", (2, 1)), ("Term003, Term004, Term005", (3, 3))]:
            update = self.write("a.jsonl", [{"id": "1", "year": 2001, "title": title}])
            self.run_program("ingest", "study", update, *vocabulary)
            self.assertEqual(self.size("study"), size)

    def test_headings_are_the_dictionary_where_there_is_no_vocabulary(self):
        indexed = {"year": 2001, "title": "A", "terms": ["Fish Oils", "Raynaud Disease", "Hope"]}
        later = {"year": 2002, "title": "We hope that fish oil eases Raynaud's disease"}
        self.assertEqual(self.papers([later, indexed])[0]["terms"], ["Fish Oils", "Raynaud Disease"])

    def test_keywords_are_joined_as_words_are_and_nodes_are_not(self):
        table = "year,title,MeSH terms\n2001,A,*Petri nets;Tumours/*drug therapy\n2002,B,Petri-net;2-Sep\n"
        table += "2003,RETRACTED: C,x;y\n"
        done = self.run_program(
            "ingest", "study", self.write("a.csv", table), "--vocab", self.write("v", "Tumor\n")
        )
        self.assertIn("as Excel makes of SEPT2 (line 3", done.stderr)
        self.assertIn("1 (retracted)", done.stdout)
        self.assertEqual(self.size("study"), (3, 2))
        self.assertEqual(self.papers(table, "--vocab", "v")[0]["terms"], ["Petri nets", "Tumor"])
        self.run_program("ingest", "graph", self.write("edges", "michael michel 2001\nbob Bob 2002\n"))
        self.assertEqual(self.size("graph"), (4, 2))

    def test_the_users_lists(self):
        paper = {"year": 2001, "title": "Lead in Term001 with our Foo-7", "terms": ["Term001", "Term002"]}
        lists = (
            "--stop-list",
            self.write("stop", "# no\nterm001\n"),
            "--extra-terms",
            self.write("more", "Lead\nFoo7\n"),
        )
        self.assertEqual(self.papers([paper], *lists)[0]["terms"], ["Term002", "Lead", "Foo7"])
        self.run_program("ingest", "study", "papers.jsonl")
        self.run_program("ingest", "study", *lists)
        self.assertEqual(self.size("study"), (3, 3))

    def test_later_papers_change_no_learned_dictionary(self):
        papers = make_papers(1200)
        for name, indexed in {
            "mined": lambda _: False,
            "headings": lambda paper: int(paper["id"]) % 4 == 0,
        }.items():
            past = as_text([paper for paper in papers if paper["year"] <= 2008], indexed)
            for paper in past:
                paper["abstract"] = "Zebrafish."
            future = as_text([paper for paper in papers if paper["year"] > 2008], indexed)
            leak = [
                {"id": f"x{k}", "year": 2010, "title": "Zebrafish", "terms": ["Zebrafish"]}
                for k in range(200)
            ]
            forecasts = [
                self.json(
                    "discover", self.write("p.jsonl", each), *WINDOW, "--rank", "likely", "--no-backtest"
                )
                for each in (past, past + future + leak)
            ]
            self.assertEqual(forecasts[0], forecasts[1], name)
            self.assertTrue(all(term.startswith("Term") for row in forecasts[0] for term in pair_of(row)))
            tests = []
            for study, each in {f"{name}1": past + future, f"{name}2": past + future + leak}.items():
                self.run_program("ingest", study, self.write("p.jsonl", each))
                tests.append(self.json("backtest", study, *WINDOW))
            self.assertEqual(tests[0], tests[1], name)
