"""The verdict "you may stop" holds however a review's files are handled."""

import csv
import json
import os
import random
import time
from collections import Counter

from support import Case

REVIEWS = int(os.environ.get("FORELINK_REVIEWS", "20"))
WORDS = [a + b + c + "x" for a in ("ba", "de", "ki", "lo", "mu", "ra") for b in "bdfgklmn" for c in "aeiou"]


def make_search(rng, prefix, count, share, clarity):
    """A relevant paper takes about `clarity` of its words from the topic's, and any other paper a few."""
    papers = []
    for k in range(count):
        is_relevant = rng.random() < share
        own = clarity * 2 * rng.random() if is_relevant else 0.03
        words = [rng.choice(WORDS[:20] if rng.random() < own else WORDS[20:]) for _ in range(30)]
        text = {"title": " ".join(words[:8]), "abstract": " ".join(words[8:])}
        papers.append({"id": f"{prefix}{k:04}", **text, "is_relevant": is_relevant})
    return papers


class Review(Case):
    def table(self, name, rows, columns):
        with open(self.folder / name, "w", newline="") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return name

    def begin(self, seed, clarity=0.3):
        self.rng = random.Random(seed)
        self.known = make_search(self.rng, "k", 5, 1, 0.5)
        self.pile = make_search(self.rng, "p", 400, 0.12, clarity)
        self.decided = []

    def screen(self, decisions=None, columns=("id", "decision"), searches=None, known=None):
        """Returns the ids to read next, and the verdict."""
        fields = ["id", "title", "abstract"]
        piles = [self.table(f"search{k}.csv", each, fields) for k, each in enumerate(searches or [self.pile])]
        rows = self.json(
            *(
                "screen",
                "--positives",
                self.table("known.csv", known or self.known, fields),
                "--unlabeled",
                *piles,
            ),
            *("--decisions", self.table("done.csv", decisions or self.decided, columns)),
            *("--summary", "summary.json", "--top", 40, "--threads", 1),
        )
        return [row["id"] for row in rows], json.loads((self.folder / "summary.json").read_text())["stopping"]

    def read(self, papers):
        for paper in papers:
            moment = time.strftime("%FT%TZ", time.gmtime(1_700_000_000 + 60 * len(self.decided)))
            decision = "include" if paper["is_relevant"] else "exclude"
            self.decided.append(paper | {"decision": decision, "time": moment})

    def read_by_rank(self, searches=None):
        """Reads a batch, unless the verdict is to stop. Returns that verdict."""
        ids, verdict = self.screen(searches=searches)
        papers = {paper["id"]: paper for search in searches or [self.pile] for paper in search}
        self.read([] if verdict["may_stop"] else [papers[name] for name in ids])
        return verdict["may_stop"]

    def recall(self, *more):
        relevant = sum(paper["is_relevant"] for search in (self.pile, *more) for paper in search)
        return (5 + sum(paper["is_relevant"] for paper in self.decided)) / (5 + relevant)

    def includes_first(self):
        return sorted(self.decided, key=lambda row: not row["is_relevant"])


class Property(Review):
    def wrong_verdicts(self):
        """Handles the files in each way, and names those that then allow a stop at too low a recall."""
        newer = make_search(self.rng, "n", self.rng.choice([20, 60, 150]), self.rng.choice([0.12, 0.3]), 0.3)
        fed_back = self.known + [row for row in self.decided if row["is_relevant"]]
        timed = ("id", "decision", "time")
        ways = {
            "as it is": {},
            "a search added": {"searches": [self.pile, newer]},
            "a search added to the same file": {"searches": [self.pile + newer]},
            "sorted by decision, with times": {"decisions": self.includes_first(), "columns": timed},
            "sorted by decision": {"decisions": self.includes_first()},
            "shuffled": {"decisions": self.rng.sample(self.decided, len(self.decided))},
            "includes fed back": {"known": fed_back},
            "all at once": {
                "searches": [self.pile, newer],
                "decisions": self.includes_first(),
                "known": fed_back,
            },
        }
        return {
            name
            for name, way in ways.items()
            if self.recall(newer if "searches" in way else []) < 0.95 and self.screen(**way)[1]["may_stop"]
        }

    def test_a_wrong_stop_is_no_more_frequent_than_the_confidence_allows(self):
        wrong, stopped_early = Counter(), 0
        for seed in range(REVIEWS):
            self.begin(seed, clarity=(0.1, 0.3)[seed // 2 % 2])
            ways = set()
            # Half of the reviews follow the ranking, and half the file.
            while len(self.decided) < len(self.pile):
                if seed % 2 == 0:
                    self.read(self.pile[len(self.decided) :][:40])
                elif self.read_by_rank():
                    stopped_early += 1
                    break
                ways |= self.wrong_verdicts() if len(self.decided) >= 200 else set()
            wrong.update(ways)
        print(f"Of {REVIEWS} reviews, {stopped_early} stopped early. Wrong verdicts: {dict(wrong)}")
        self.assertLessEqual(max(wrong.values(), default=0), 0.05 * REVIEWS)
        self.assertGreater(stopped_early, 0)


class Verdicts(Review):
    def test_a_newer_search_comes_first_and_must_be_read(self):
        self.begin(1, clarity=0.6)
        while len(self.decided) < len(self.pile):
            unread = {paper["id"]: paper for paper in self.pile}
            self.read([unread[name] for name in self.screen()[0]])
        searches = [self.pile, make_search(self.rng, "n", 30, 0.3, 0.3)]
        following, verdict = self.screen(searches=searches)
        self.assertFalse(verdict["may_stop"])
        self.assertIn("search1.csv seem to have joined the pile late", verdict["withheld"])
        self.assertEqual({name[0] for name in following}, {"n"})
        while not self.read_by_rank(searches):
            pass
        self.assertGreaterEqual(self.recall(searches[1]), 0.95)

    def test_includes_that_are_also_known_positives_change_nothing(self):
        self.begin(2)
        self.read(self.pile[:300])
        fed_back = self.known + [row for row in self.decided if row["is_relevant"]]
        self.assertEqual(self.screen(known=fed_back)[1], self.screen()[1])

    def test_times_give_the_order_however_a_spreadsheet_writes_them(self):
        self.begin(3)
        self.read(self.pile[:300])
        honest = self.screen()[1]
        for form in ("%FT%TZ", "%F %T", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%s"):
            rows = [
                row | {"time": time.strftime(form, time.strptime(row["time"], "%Y-%m-%dT%H:%M:%SZ"))}
                for row in self.includes_first()
            ]
            self.assertEqual(self.screen(rows, ("id", "decision", "time"))[1], honest, form)

    def test_a_sorted_file_without_times_gets_no_verdict_and_says_why(self):
        self.begin(3, clarity=0.1)
        self.read(self.pile[:340])
        verdict = self.screen(self.includes_first())[1]
        self.assertFalse(verdict["may_stop"])
        self.assertIn("as if the rows had been sorted", verdict["withheld"])
