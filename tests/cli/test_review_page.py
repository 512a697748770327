"""A review in the page, and its routes."""

import csv
import json
import subprocess
import unittest
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request

from browser import CHROMIUM, ENTER, Browser
from support import HOSTILE, OPENER, PROGRAM
from test_review import SETS, ReviewCase, as_csv


class ServedReview(ReviewCase):
    def start(self, *flags):
        command = [PROGRAM, *SETS, "--decisions", "done.csv", "--serve", "--port", "0", *flags]
        self.server = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.terminate)
        self.address = self.server.stdout.readline().split()[1]
        return self.address

    def saved(self, name="done.csv"):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


class Routes(ServedReview):
    def ask(self, route="", method="GET", body=None, headers=None, **query):
        url = f"{self.address}api/screen{route}?{urlencode(query)}"
        try:
            with OPENER.open(Request(url, body, headers or {}, method=method)) as reply:
                return json.load(reply)
        except HTTPError as refusal:
            with refusal:
                return refusal.code

    def decide(self, key, decision="include", note="", **query):
        return self.ask("/decisions", "POST", note.encode(), key=key, decision=decision, **query)

    def test_decisions_survive_a_kill_and_join_those_of_an_older_file(self):
        old = "id;Decision;why\r\nother-1;no;too old\r\n"
        self.write("done.csv", old)
        self.start()
        first = self.ask()["paper"]
        second = self.decide(first["key"], note='a, "b"\nc')["paper"]
        self.assertEqual(self.decide(second["key"], "exclude")["prisma"]["screened"], 3)
        self.server.kill()
        self.assertEqual((self.folder / "done.csv.bak").read_bytes(), old.encode())
        self.assertEqual([row["why"] for row in self.saved()], ["too old", "", ""])
        self.start()
        self.assertEqual(self.ask("/decisions", "DELETE")["paper"]["key"], second["key"])
        self.assertEqual(
            [(row["id"], row["note"]) for row in self.listed("screened")],
            [("other-1", ""), (first["id"], 'a, "b"\nc')],
        )

    def test_two_programs_share_a_file_and_each_reviewer_undoes_only_their_own(self):
        addresses = {"Ann": self.start(), "Bob": self.start()}
        keys = []
        for name in ("Ann", "Bob", "Ann", "Bob"):
            self.address = addresses[name]
            keys.append(self.ask()["paper"]["key"])
            self.decide(keys[-1], reviewer=name)
        for _ in range(2):
            self.ask("/decisions", "DELETE", reviewer="ann")
        self.assertEqual([row["key"] for row in self.saved()], keys[1::2])
        self.assertEqual(self.ask("/decisions", "DELETE", reviewer="Ann"), 422)

    def test_bad_and_foreign_requests_change_nothing(self):
        self.start()
        key = self.ask()["paper"]["key"]
        self.assertEqual(self.ask(headers={"Host": "other.example"}), 403)
        self.assertEqual(self.decide(key, headers={"Origin": "http://other.example"}), 403)
        self.assertEqual([self.decide("k0"), self.decide(key, "perhaps"), self.decide(key, "")], [400] * 3)
        self.assertEqual(self.decide(key, note="x" * 10_001), 413)
        self.assertEqual(self.ask("/upload", "POST", b"x", name="pile.csv"), 409)
        self.assertEqual(self.saved(), [])
        self.refuses([*SETS, "--serve"], "--decisions", status=2)
        self.refuses([*SETS, "--serve", "--decisions", "done.xlsx"], "must end in .csv", status=2)


@unittest.skipUnless(CHROMIUM, "Chromium is absent")
class Page(ServedReview):
    def setUp(self):
        super().setUp()
        self.page = Browser(self.folder)
        self.addCleanup(self.page.close)

    def press(self, key, counts):
        self.page.type("body", key)
        self.page.element("#counts", counts)

    def test_two_reviewers_screen_by_keys_and_a_third_settles(self):
        page = self.page
        self.write("pile.csv", as_csv([{**p, "title": f"{HOSTILE} {p['title']}"} for p in self.pile]))
        page.open(self.start("--reviewer", "Ann"))
        page.element("#paper mark", "heart")
        [first] = page.texts("#paper h1")
        page.type("body", "n")
        page.type("#note", HOSTILE + ENTER)
        self.press("i", "1 of 200 screened: 1 included")
        [row] = self.saved()
        self.assertEqual([row["reviewer"], row["title"], row["note"]], ["Ann", "'" + first, "'" + HOSTILE])
        [second] = page.texts("#paper h1")
        self.press("e", "1 included, 1 excluded")
        self.press("u", "1 of 200")
        self.assertEqual([page.texts("#paper h1"), len(self.saved())], [[second], 1])
        page.element("#stopping", "Go on")
        page.element("#progress figure polyline")

        page.run("document.getElementById('reviewer').value = 'Bob'")
        page.click("#second")
        page.element("#paper h1", first)
        self.assertEqual(page.texts("#paper .notice"), [])
        self.press("e", "0 included, 0 excluded")
        page.element(".agreement", "Ann and Bob agreed on 0 of 1 paper")
        page.run("document.getElementById('reviewer').value = 'Cy'")
        page.click("#conflicts button")
        page.element("#paper .notice", f"Ann: include ({HOSTILE}); Bob: exclude")
        self.press("i", "1 included")
        for link, name, text in (
            ("#included-ris", "included.ris", first),
            ("#prisma", "prisma.svg", "n = 200"),
        ):
            page.click(link)
            path = self.folder / name
            page.until(lambda path=path, text=text: path.exists() and text in path.read_text("utf-8"))
        page.resize(360, 700)
        self.assertLessEqual(page.run("return document.documentElement.scrollWidth"), 360)
        self.assertEqual((page.texts("main img"), page.errors()), ([], []))

    def test_a_review_is_set_up_from_the_page_of_a_study(self):
        page = self.page
        page.open(self.serve("study"))
        page.click("nav a", "Screening")
        page.type("#choose-unlabeled", str(self.folder / "pile.csv"))
        page.element("#files p", "pile.csv")
        page.type("#choose-positives", str(self.folder / "known.jsonl"))
        page.element("#counts", "0 of 200")
        self.press("i", "1 included")
        self.assertEqual(len(self.saved("study.review/decisions.csv")), 1)
        self.assertEqual(page.errors(), [])
