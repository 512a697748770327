import json
import unittest

from browser import CHROMIUM, DOWN, ENTER, Browser
from support import HOSTILE, Case, papers_with_text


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
        page.element("a.pair")
        self.assertEqual(page.errors(), [])
