"""Each front spells the options that a message names, and leaves the user's own words alone."""

import json
import re
from urllib.error import HTTPError
from urllib.parse import urlencode

from support import OPENER, Case, make_papers

TYPED = "--as-of <as-of> [a|b] \\"


class Messages(Case):
    def ask(self, address, **query):
        try:
            reply = OPENER.open(f"{address}api/hypotheses?{urlencode(query)}")
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.read().decode()

    def test_the_command_line_names_flags(self):
        study = self.trained_study()
        self.refuses(["predict", study, "--as-of", 2020], "Give --as-of that or an earlier date.")
        self.refuses(["predict", study, f"--term={TYPED}"], f"unknown term '{TYPED}'", "(--vocab)")
        self.refuses(["predict", study, "--model", "trp"], "Run: forelink train study --model trp\n")

    def test_the_server_names_parameters(self):
        address = self.serve(self.trained_study())
        for query, words in [
            ({"as_of": 2020}, "Give 'as_of' that or an earlier date."),
            ({"term": TYPED}, f"unknown term '{TYPED}'"),
            ({"model": "trp"}, "named trp. Train one."),
        ]:
            self.assertIn(words, json.loads(self.ask(address, **query))["error"])

    def test_what_a_colleague_reads_names_no_command_and_no_flag(self):
        papers = [{**paper, "terms": [*paper["terms"], "Migraine"]} for paper in make_papers()]
        self.run_program("ingest", "study", self.write("papers.jsonl", papers))
        # This leaves too little history for a track record.
        self.run_program("train", "study", "--until", 2004, "--horizon", 3)
        done = self.run_program("predict", "study", "--term", "Migraine", "--report", "leads.html")
        self.assertIn("forelink fetch QUERY --expand", done.stderr)
        served = self.ask(self.serve("study"), term="Migraine", format="html")
        self.assertIn("There is no track record", served)
        self.run_program("update", "study", "--digest", "digest.html", "--feed", "feed.xml")
        paper = ("--protocol", "paper", "--model", "walk", "--report", "paper.html")
        self.run_program("backtest", "study", "--until", 2008, "--horizon", 3, *paper)
        pages = [
            (self.folder / name).read_text()
            for name in ("leads.html", "digest.html", "feed.xml", "paper.html")
        ]
        for page in (pages[0], served):
            self.assertIn("is in most of these papers", page)
        for page in (*pages, served):
            prose = re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)
            self.assertNotRegex(prose, r"--[a-z]|forelink [a-z]")
