"""A few stray records cannot move the default cut-off of any command."""

from support import Case, make_papers, make_statements

STRAY = {"id": "stray", "terms": ["Term001", "Elsewhere"]}


def by_months():
    """Two years and a half, to June 2021."""
    return [
        {"id": paper["id"], "date": f"{2019 + k // 960}-{k // 80 % 12 + 1:02}-15", "terms": paper["terms"]}
        for k, paper in enumerate(make_papers())
    ]


class Cutoffs(Case):
    def answers(self, name, records, *relation):
        self.run_program("ingest", name, self.write(f"{name}.jsonl", records), "--terms-from", "given")
        self.warnings = self.run_program("train", name, *relation).stderr
        commands = [("predict", *relation), ("backtest", *relation), ("predict", "--as-of", 2010)]
        return [self.json(command, name, *flags) for command, *flags in commands[: self.commands]]

    def check_unmoved(self, records, strays, until, *relation):
        clean = self.answers("clean", records, *relation)
        self.assertNotIn("stray", self.warnings)
        self.assertEqual(self.answers("study", records + strays, *relation), clean)
        self.assertRegex(self.warnings, f"left out {len(strays)} stray paper.* dated after {until},")

    def test_a_paper_dated_two_years_ahead(self):
        self.commands = 3
        self.check_unmoved(make_papers(), [STRAY | {"year": 2013}], "2011")
        self.assertEqual(self.json("trends", "study"), self.json("trends", "clean"))
        info = self.json("info", "study")
        self.assertEqual((info["default_until"], info["stray_papers"], info["last_year"]), ("2011", 1, 2013))

    def test_a_paper_with_only_a_year_among_months(self):
        self.commands = 2
        strays = [STRAY | {"id": f"stray{k}", "date": "2021", "title": f"Number {k}"} for k in range(30)]
        self.check_unmoved(by_months(), strays, "2021-06")

    def test_a_statement_dated_ahead(self):
        self.commands = 2
        rows = make_statements()
        stray = rows[0] | {"relation": "causes", "year": 2014, "source": "PMID:99"}
        self.check_unmoved(rows, [stray], "2011", "--relation", "causes")

    def test_an_update_stops_short_of_a_stray_until_its_date_has_a_real_volume(self):
        papers = make_papers()
        self.run_program("ingest", "study", self.write("early.jsonl", papers[:1800]))
        self.run_program("train", "study", "--horizon", 3)
        for records, until in (
            ([*papers[1800:2000], STRAY | {"year": 2011}], "2009"),
            (papers[2000:], "2011"),
        ):
            done = self.run_program("update", "study", self.write("new.jsonl", records))
            self.assertEqual("left out 1 stray paper" in done.stderr, until == "2009")
            self.assertEqual(self.json("info", "study")["models"][0]["until"], until)
