import json
import os
import unittest
from unittest import mock
from urllib.parse import urlencode

from browser import CHROMIUM, DOWN, ENTER, Browser
from mock_pubmed import MockPubmed
from support import HOSTILE, WINDOW, Case, as_table, make_papers, make_statements, papers_with_text
from test_fetched_topic import publish_topic


@unittest.skipUnless(CHROMIUM, "Chromium is absent")
class Page(Case):
    def setUp(self):
        super().setUp()
        self.browser = Browser(self.folder)
        self.addCleanup(self.browser.close)

    def downloaded(self, selector, name):
        self.browser.click(selector)
        self.browser.until(lambda: (self.folder / name).exists() and (self.folder / name).stat().st_size)
        return (self.folder / name).read_text("utf-8-sig")

    def test_the_relation_picker_leads_to_typed_evidence(self):
        page = self.browser
        rows = [
            row | {"subject": HOSTILE} if row["subject"] == "Drug01" else row for row in make_statements()
        ]
        self.run_program(
            "ingest", "study", self.write("statements.tsv", as_table(rows)), "--terms-from", "given"
        )
        self.run_program("train", "study", "--relation", "causes", *WINDOW)
        page.open(self.serve("study"))
        page.element("td .likely", "likely as")
        page.click("#relation option", "will be reported to cause")
        page.element("a.pair", "will be reported to cause")
        leads = self.json("predict", "study", "--relation", "causes", "--top", 50)
        self.assertEqual(page.texts("a.pair"), [row["forecast"] for row in leads])
        page.click("a.pair")
        page.element("h1", leads[0]["forecast"])
        page.element("#typed .statements a", "PMID:")
        page.run("location.hash = '#/term?' + new URLSearchParams({term: arguments[0]})", HOSTILE)
        page.element(".statements li", f"{HOSTILE} was reported to cause")
        self.assertEqual(page.errors(), [])

    def test_a_mark_holds_for_the_relation_that_is_shown(self):
        page = self.browser
        rare = [make_statements()[0] | {"relation": "inhibits"}]
        self.run_program("ingest", "study", self.write("stated.jsonl", make_statements() + rare))
        self.run_program("train", "study", *WINDOW)
        page.open(self.serve("study") + "?token=abc#/?relation=causes")
        page.element("a.pair", "will be reported to cause")
        self.assertEqual([text for text in page.texts("#relation option") if "inhibit" in text], [])
        first = page.texts("a.pair")[0]
        page.click("[data-mark=known]")
        page.until(lambda: first not in page.texts("a.pair"))
        [mark] = self.json("mark", "study")
        self.assertEqual((mark["mark"], mark["relation"]), ("known", "causes"))
        page.element("#export-csv[href*='token=abc']")
        page.element("a[href$='screen.html?token=abc']")

        page.run("location.hash = '#/?relation=treats&top=200&term=' + arguments[0]", mark["term_a"])
        page.element("a.pair", f"treat {mark['term_b']}")
        page.click("nav a", "Shortlist")
        page.element("#aside", "for causes")
        page.click("#aside button", "Restore")
        page.until(lambda: not self.json("mark", "study"))
        self.assertEqual(page.errors(), [])

    def test_from_search_to_evidence_shortlist_and_export(self):
        page = self.browser
        study = self.trained_study(papers_with_text())
        page.open(self.serve(study))
        page.element("a.pair")
        self.assertEqual(
            page.texts("a.pair"),
            [f"{r['term_a']} ~ {r['term_b']}" for r in self.json("predict", study, "--top", 50)],
        )

        page.type("#search", "alias10")
        page.element("#completions li", "Term010 (Alias10)")
        second = page.texts("#completions li")[1].split()[0]
        page.type("#search", DOWN + ENTER)
        page.element("h1", f"Leads for {second}")
        page.element("#term-record", "about as many papers")
        page.click("#by-pair")
        self.assertEqual(page.texts("a.pair"), sorted(page.texts("a.pair"), key=str.lower))
        wanted = page.texts("a.pair")[-1]
        page.type("#filter", wanted.split(" ~ ")[1])
        filtered = page.texts("a.pair")
        page.call("/refresh", {})
        page.element("a.pair")
        self.assertEqual(page.texts("a.pair"), filtered)
        self.assertTrue(wanted in filtered and len(filtered) < 50)
        self.assertIn(f"\n1,{second},", self.downloaded("#export-csv", "hypotheses.csv"))

        page.open(page.call("/url").split("#")[0])
        page.click("a.pair")
        page.element("#hypothesis", "through")
        shown = page.run("return document.querySelector('main').innerText")
        self.assertLessEqual(len(shown.split()), 175)
        page.click("#bridges > summary")
        page.element(".bridge mark")
        self.assertEqual(len(page.texts("figure > svg")), 2)
        self.assertIn("<graphml", self.downloaded("#export-graphml", "pair.graphml"))
        page.click(".star")
        page.element(".star[aria-pressed=true]")
        page.click("nav a", "Shortlist")
        page.type("textarea", HOSTILE)
        page.element("[aria-live]", "Saved")
        page.call("/refresh", {})
        page.element("textarea", HOSTILE)
        self.assertIn("'=", self.downloaded("#export-csv", "shortlist.csv"))

        page.click("nav a", "Track record")
        page.element("td", "resource allocation")
        page.click("nav a", "Hypotheses")
        page.type("#year", "\ue012")
        page.element("p.good", "came true in 2008-2010")
        self.assertEqual(page.run("return document.activeElement.id"), "year")
        page.resize(360, 700)
        self.assertLessEqual(page.run("return document.documentElement.scrollWidth"), 360)
        self.assertEqual(page.errors(), [])

    def test_all_of_pubmed_is_fetched_and_then_seen_a_topic_at_a_time(self):
        page, pubmed = self.browser, MockPubmed(self)
        pubmed.publish_mesh(f"Term{k:03}" for k in range(220))
        pubmed.publish_file("baseline/pubmed26n0001", make_papers())
        with mock.patch.dict(os.environ, pubmed.environment, FORELINK_MOST_WHOLE_PAPERS="300"):
            page.open(self.serve("study"))
            page.click("#fetch-all")
            page.click("#explore")
            page.element("h1", "Choose a topic")
            page.type("#topic-search", "Term060")
            page.element("#topic li", "Term060")
            page.type("#topic-search", ENTER)
            page.element("#heading", "checked against PubMed")
            page.element("#term-record", "came true")
            rows = self.json("predict", "study", "--within", "Term060", "--top", 50)
        self.assertEqual(page.texts("a.pair"), [f"{row['term_a']} ~ {row['term_b']}" for row in rows])
        page.click("a.pair")
        page.element(".bridge a", "PMID")
        page.call("/back", {})
        for view, selector in (("Trends", "td a"), ("Map", "aside li"), ("Track record", "td")):
            page.click("nav a", view)
            page.element("main", "The field of 'Term060'")
            page.element(selector)
        self.assertEqual(page.errors(), [])

    def test_a_fetched_topic_is_checked_unasked_and_any_other_list_at_a_click(self):
        page, pubmed = self.browser, MockPubmed(self)
        own = publish_topic(pubmed, [paper for paper in make_papers(4000) if paper["year"] <= 2008])
        with mock.patch.dict(os.environ, pubmed.environment):
            self.run_program("fetch", "aches", "--out", "papers")
            for study, papers in (("fetched", "papers"), ("own", self.write("own.jsonl", own))):
                self.run_program("ingest", study, papers, "--terms-from", "given")
                self.run_program("train", study, *WINDOW)
            page.open(self.serve("fetched") + "#/?top=5")
            page.element("#heading", "where none is linked")
            page.element("td", "checked on")
            pubmed.requests.clear()
            page.open(self.serve("own") + "#/?top=5")
        page.element("#heading", "Unchecked")
        self.assertEqual(pubmed.requests, [])
        page.click("#check")
        page.element("td b", "there")
        self.assertEqual(page.errors(), [])

    def test_a_dropped_export_is_ingested_trained_and_explored(self):
        page = self.browser
        page.open(self.serve("new"))
        page.type("#choose-papers", str(self.folder / self.write("notes.txt", "Not papers.\n")))
        page.element(".notice", "notes.txt is in no format")
        drop = """const files = new DataTransfer();
            files.items.add(new File([arguments[0]], 'export.jsonl'));
            dispatchEvent(new DragEvent('drop', {dataTransfer: files}));"""
        page.run(drop, "\n".join(map(json.dumps, papers_with_text())))
        page.element("#study", "2,400 papers")
        page.element("#job", "Trained walk")
        page.click("#explore")
        page.type("#search", "=1+1" + ENTER)
        page.element("h1", HOSTILE)
        page.click("a.pair", HOSTILE)
        page.element(".bridge", HOSTILE)
        self.assertEqual((page.texts("main img"), page.errors()), ([], []))

    def listed(self, *query):
        return [
            f"{row['term_a']} ~ {row['term_b']}" for row in self.json("predict", "new", "--top", 50, *query)
        ]

    def test_from_an_empty_study_and_a_query_to_the_changes_of_an_update(self):
        page, pubmed, papers = self.browser, MockPubmed(self), make_papers(1200)
        pubmed.publish(papers[:900], "Migraine")
        with mock.patch.dict(os.environ, pubmed.environment):
            page.open(self.serve("new"))
        page.type("#query", "Migraine" + ENTER)
        page.element(".card", "PubMed has 900 papers")
        page.click("#expand")
        page.click("#fetch")
        page.element("#job .notice", "goes without MeSH")
        page.click("#explore")
        page.element("a.pair")
        first, second, *_ = leads = self.listed()
        self.assertEqual(page.texts("a.pair"), leads)

        page.type("main", "jd")
        page.element("#toast", f"{first} is dismissed")
        page.element("a.pair:focus", second)
        page.type("a.pair:focus", "a")
        page.element("#set-aside", "2 pairs")
        self.assertEqual(page.texts("a.pair"), self.listed())
        self.assertEqual(page.texts(".leads td:first-child"), [str(rank) for rank in range(1, 51)])
        page.type("a.pair:focus", "u")
        page.element("a.pair", second)
        self.assertNotIn(first.replace(" ~ ", ","), self.downloaded("#export-csv", "hypotheses.csv"))
        page.click(".star")
        page.element("#toast", "on your shortlist")

        pubmed.publish(papers[900:], "Migraine")
        page.click("nav a", "What changed")
        page.click("#update")
        page.click("#see-changes")
        page.element("#came_true a", "PMID")
        rows = self.json("changes", "new", "--top", 50)
        self.assertEqual(page.texts("a.pair"), [f"{row['term_a']} ~ {row['term_b']}" for row in rows])
        self.assertTrue(second in page.texts("a.pair") and first not in page.texts("a.pair"))
        self.assertIn("Came true", self.downloaded("#export-html", "changes.html"))
        page.click("nav a", "Shortlist")
        page.click("#aside button")
        page.element("#toast", "no longer dismissed")
        self.assertEqual([row["mark"] for row in self.json("mark", "new")], ["shortlisted"])
        self.assertEqual(page.errors(), [])

    def test_every_view_shows_names_as_text_and_fits_a_narrow_screen(self):
        page = self.browser
        papers = papers_with_text()
        study = self.trained_study(papers[:1800])
        page.resize(360, 700)
        address = self.serve(study)
        page.open(address + "#/add")
        page.type("#choose-papers", str(self.folder / self.write("later.jsonl", papers[1800:])))
        page.element("#job", "600 new")
        term = urlencode({"term": HOSTILE})
        for view, selector, text in [
            (f"changes?{term}", ".change", HOSTILE),
            (f"term?{term}", "a.pair", HOSTILE),
            ("trends?top=500", "#trends", HOSTILE),
            (f"map?{term}", "canvas[data-drawn='15']", ""),
            ("add", "#job", "600 new"),
            ("", "a.pair", ""),
            ("train", "#setting-horizon[value='3']", ""),
        ]:
            with self.subTest(view):
                page.open(f"{address}#/{view}")
                page.element(selector, text)
                self.assertLessEqual(page.run("return document.documentElement.scrollWidth"), 360)
                self.assertEqual((page.texts("main img"), page.errors()), ([], []))
        page.type("#setting-min_papers", "2" + ENTER)
        page.element("#job", "Trained walk")
        page.element("#explore")
        [model] = self.json("info", study)["models"]
        self.assertEqual((model["min_papers"], model["horizon"], model["until"]), (2, "3", "2011"))

    def test_a_message_names_the_control_and_leaves_the_users_words_alone(self):
        page = self.browser
        address = self.serve(self.trained_study())
        page.open(address + "#/?" + urlencode({"term": "--until <until> [a|b]"}))
        page.element(".notice", "Unknown term '--until <until> [a|b]'")
        page.open(address + "#/train")
        page.element("#setting-until")
        page.run("document.getElementById('setting-until').value = '1900'")
        page.click("#train")
        page.element("#job .notice", "Use a later cut-off.")

    def test_terms_are_merged_split_and_restored(self):
        page = self.browser
        study = self.trained_study()
        page.open(self.serve(study))
        page.click("nav a", "Terms")
        page.element("#concepts")
        page.type("#search", "Term010" + ENTER)
        page.element("h1", "Spellings of Term010")
        page.element("#concepts td", "Term010")
        page.type("#search", "Term200" + ENTER)
        page.element("#decisions li", "Merged Term010; Term200")
        self.assertIn("Term200", self.json("concepts", study, "Term010")[0]["spellings"])
        page.click("#concepts button", "Term200")
        page.element("#decisions li", "Split off Term200")
        page.click("#decisions li:last-child button")
        page.element("#concepts button", "Term200")
        page.click("nav a", "Hypotheses")
        page.click(".same")
        page.element("#toast", "is now a spelling of")
        self.assertEqual(len(self.json("concepts", study, "--decisions")), 2)
        page.click("#undo")
        page.element("#toast", "Undone")
        self.assertEqual(len(self.json("concepts", study, "--decisions")), 1)
        self.assertEqual(page.errors(), [])
