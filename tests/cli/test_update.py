"""`update`, `changes` and `mark`."""

import re
import sqlite3
import subprocess
import time
import uuid
from contextlib import closing
from xml.etree import ElementTree

from mock_pubmed import MockPubmed
from support import (
    HOSTILE,
    PROGRAM,
    Case,
    links,
    make_papers,
    make_vocabulary,
    pair_of,
    papers_with_text,
    tsv_rows,
)

ATOM = "{http://www.w3.org/2005/Atom}"


class Living(Case):
    def start(self, papers, *flags):
        """Trains on the papers up to 2008, and writes the later ones to a file."""
        self.papers = papers
        self.write("later.jsonl", [paper for paper in papers if paper["year"] > 2008])
        early = self.write("early.jsonl", [paper for paper in papers if paper["year"] <= 2008])
        self.run_program("ingest", "study", early, *flags)
        self.run_program("train", "study", "--horizon", 3, "--seed", 5)

    def ranks(self, *query):
        return {pair_of(row): row["rank"] for row in self.json("predict", "study", *query)}


class Updates(Living):
    def test_the_changes_agree_with_both_forecasts_and_with_the_papers(self):
        self.start(make_papers(), "--terms-from", "given")
        queries = [("--top", 100), ("--term", "Term020", "--rank", "likely", "--top", 30)]
        before = [self.ranks(*query) for query in queries]
        printed = self.json("update", "study", "later.jsonl", *queries[0])
        self.assertEqual(printed, self.json("changes", "study", *queries[0]))
        linked = links(self.papers, 2011)
        for query, old in zip(queries, before, strict=True):
            now, rows = self.ranks(*query), self.json("changes", "study", *query)
            expected = {
                pair: "came_true" if pair in linked else "dropped" for pair in old.keys() - now.keys()
            }
            expected |= dict.fromkeys(now.keys() - old.keys(), "new")
            expected |= {pair: "rose" for pair in now.keys() & old.keys() if now[pair] < old[pair]}
            self.assertEqual({pair_of(row): row["change"] for row in rows}, expected)
            self.assertLessEqual({"came_true", "new"}, set(expected.values()))
            for row in rows:
                self.assertEqual(
                    (row["rank"], row["earlier_rank"]), (now.get(pair_of(row)), old.get(pair_of(row)))
                )
                self.check_papers(row)

    def check_papers(self, row):
        cited = [self.papers[int(name) - 1000] for name in row["new_papers"]]
        self.assertTrue(
            all(paper["year"] > 2008 and set(pair_of(row)) & set(paper["terms"]) for paper in cited)
        )
        if row["change"] == "came_true":
            first = min(paper["year"] for paper in self.papers if set(pair_of(row)) <= set(paper["terms"]))
            self.assertEqual((row["linked_in"], row["first_paper"]), (first, cited[0]["id"]))
            self.assertTrue(cited[0]["year"] == first and set(pair_of(row)) <= set(cited[0]["terms"]))

    def test_every_model_answers_as_in_a_fresh_study_and_since_repeats_the_comparison(self):
        self.start(make_papers(900, 80))
        trp = ("--model", "trp", "--horizon", 2, "--windows", 2, "--epochs", 1)
        self.run_program("train", "study", *trp)
        before = self.ranks("--top", 30)
        self.run_program("update", "study", "later.jsonl", "--no-changes")
        self.run_program("ingest", "fresh", "later.jsonl", "early.jsonl")
        self.run_program("train", "fresh", "--horizon", 3, "--seed", 5)
        self.run_program("train", "fresh", *trp)
        for model in ((), ("--model", "walk")):
            self.assertEqual(self.json("predict", "study", *model), self.json("predict", "fresh", *model))
        rows = self.json("changes", "study", "--top", 30)
        self.assertEqual(rows, self.json("changes", "fresh", "--top", 30, "--since", 2008))
        self.assertTrue(all(row["earlier_rank"] == before.get(pair_of(row)) for row in rows))
        self.refuses(["changes", "fresh"], "has not been updated yet", "--since")
        self.refuses(["changes", "fresh", "--since", 2011], "an earlier date")

    def test_a_corrected_paper_makes_a_lead_already_known_and_a_merge_only_drops_it(self):
        self.start(make_papers(900, 80))
        first, *others = self.ranks()
        corrected = self.papers[0] | {"terms": list(first)}
        rows = self.json("update", "study", self.write("corrected.jsonl", [corrected]))
        [row] = [row for row in rows if row["change"] == "already_known"]
        self.assertEqual((pair_of(row), row["earlier_rank"], row["first_paper"]), (first, 1, "1000"))

        a, b = next(pair for pair in others if not set(pair) & set(first))
        partner = next(x for x, y in sorted(links(self.papers[1:], 2008)) if y == b and x not in (a, *first))
        self.run_program("concepts", "study", "--merge", a, partner)
        changes = {pair_of(row): row["change"] for row in self.json("changes", "study")}
        self.assertEqual((changes[a, b], list(changes.values()).count("already_known")), ("dropped", 1))

    def test_nothing_new_changes_nothing_and_papers_already_there_move_the_cutoff(self):
        self.start(make_papers(900, 80))
        self.refuses(["update", "study"], "follows no PubMed query")
        self.run_program("ingest", "study", "later.jsonl")
        since = self.json("changes", "study", "--since", 2008)
        self.assertEqual(self.json("update", "study"), since)
        again = self.run_program("update", "study", "later.jsonl", "--feed", "feed.xml")
        self.assertEqual(again.stdout, "")
        self.assertIn("Nothing is new", again.stderr)
        self.assertEqual(self.json("changes", "study"), since)
        self.assertEqual(len(ElementTree.parse(self.folder / "feed.xml").findall(ATOM + "entry")), len(since))

    def test_a_stale_model_is_trained_again_and_another_stands_in_for_it(self):
        self.start(make_papers(900, 80))
        self.run_program(
            "ingest", "study", self.write("old.jsonl", [{"year": 2001, "terms": ["a", "Term001"]}])
        )
        self.assertIn("stands in for it", self.run_program("update", "study", "later.jsonl").stderr)
        self.assertEqual(self.json("changes", "study"), self.json("changes", "study", "--since", 2008))

    def test_titles_and_terms_stay_text_in_the_digest_and_the_feed(self):
        papers = papers_with_text()
        for paper in papers:
            paper["title"] = f"&lt;img src=x&gt; \uffff ]]&gt; {paper['id']}"
        self.start(papers)
        self.run_program(
            "update", "study", "later.jsonl", "--term", HOSTILE, "--digest", "d.html", "--feed", "f.xml"
        )
        digest, feed = (self.folder / "d.html").read_text(), (self.folder / "f.xml").read_text()
        self.assertIn("Came true", digest)
        self.assertNotIn("<img", digest)
        entries = ElementTree.fromstring(feed).findall(ATOM + "entry")
        rows = self.json("changes", "study", "--term", HOSTILE, "--feed", "f.xml")
        self.assertEqual((self.folder / "f.xml").read_text(), feed)
        self.assertEqual(len({entry.findtext(ATOM + "id") for entry in entries}), len(rows))
        self.assertTrue(all(HOSTILE in entry.findtext(ATOM + "title") for entry in entries))
        table = tsv_rows(self.run_program("changes", "study", "--term", HOSTILE, "--format", "tsv").stdout)
        self.assertEqual({row["term_a"] for row in table}, {"'" + HOSTILE})


class Record(Living):
    def setUp(self):
        super().setUp()
        self.start(make_papers(1200, 120), "--terms-from", "given")
        self.leads = list(self.ranks())

    def linking(self, *years):
        """Writes a paper for each of the first leads."""
        papers = [{"id": f"n{k}", "year": year, "terms": self.leads[k]} for k, year in enumerate(years)]
        return self.write("linking.jsonl", papers)

    def test_only_a_paper_from_the_window_makes_a_lead_come_true(self):
        done = self.run_program("update", "study", self.linking(1975, 2008, 2009, 2011, 2012))
        self.assertIn("Of its top 20, 2 came true.", done.stdout)
        changes = {pair_of(row): row["change"] for row in self.json("changes", "study")}
        self.assertEqual(
            [changes[pair] for pair in self.leads[:5]],
            ["already_known", "already_known", "came_true", "came_true", "later"],
        )

    def test_marks_change_no_count_of_what_came_true(self):
        self.run_program("update", "study", "later.jsonl")
        past = self.json("predict", "study", "--as-of", 2008)
        summary = re.compile(r"Of its top 20, \d+ came true")
        [count] = summary.findall(self.run_program("changes", "study").stdout)
        for row in past:
            if not row["came_true"]:
                self.run_program("mark", "study", *pair_of(row), "--as", "dismissed")
        self.assertEqual(self.json("predict", "study", "--as-of", 2008), past)
        self.assertIn(count, self.run_program("changes", "study").stdout)

    def test_an_update_that_adds_no_paper_keeps_the_last_changes(self):
        changes = self.json("update", "study", "later.jsonl")
        for record in (
            {"title": "RETRACTED: A claim", "year": 2011},
            {"title": "Retraction of: A claim", "year": 2012},
        ):
            self.run_program("update", "study", self.write("none.jsonl", [record | {"terms": ["a", "b"]}]))
            self.assertEqual(self.json("changes", "study"), changes)

    def test_an_update_whose_files_cannot_be_written_leaves_the_study_as_it_was(self):
        before = self.json("info", "study")
        for flag in ("--digest", "--feed", "--out"):
            self.refuses(["update", "study", "later.jsonl", flag, "/dev/full"], "/dev/full")
            self.assertEqual(self.json("info", "study"), before)

    def test_a_feed_has_an_id_of_its_own_for_each_study_and_query(self):
        self.run_program("ingest", self.write("other/empty", "").replace("empty", "study"), "early.jsonl")
        self.run_program("train", "other/study")
        ids = []
        for study, top in (("study", 20), ("study", 20), ("study", 30), ("other/study", 20)):
            self.run_program("changes", study, "--since", 2006, "--top", top, "--feed", "feed.xml")
            ids.append(uuid.UUID(ElementTree.parse(self.folder / "feed.xml").findtext(ATOM + "id")))
        self.assertEqual([ids.index(each) for each in ids], [0, 0, 2, 3])


class Faults(Living):
    def setUp(self):
        super().setUp()
        self.start(make_papers())

    def answers(self):
        return self.json("info", "study"), self.json("predict", "study")

    def launch(self):
        command = [PROGRAM, "update", "study", "later.jsonl", "--threads", "1"]
        return subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )

    def test_a_failure_or_a_kill_at_any_step_leaves_the_study_as_it_was(self):
        before = self.answers()
        broken = self.run_program(
            "update", "study", "later.jsonl", self.write("x.txt", "No papers.\n"), status=1
        )
        self.assertNotIn("keeps the", broken.stderr)
        self.refuses(["update", "study", "later.jsonl", "--until", 2000], "no history")
        self.refuses(["update", "study", "later.jsonl", "--term", "Nothing"], "unknown term")
        self.refuses(["update", "study", "later.jsonl", "--feed", "absent/feed.xml"], "cannot write")
        with self.launch() as update:
            # By now it has read the papers and kept the earlier model.
            self.assertTrue(any(line.startswith("Training") for line in update.stderr))
            update.kill()
        self.assertEqual(self.answers(), before)
        self.refuses(["changes", "study"], "has not been updated yet")

    def test_two_at_once_update_once_and_readers_see_the_old_study_meanwhile(self):
        with closing(sqlite3.connect(self.folder / "study")) as other:
            other.execute("BEGIN IMMEDIATE")
            updates = [self.launch(), self.launch()]
            time.sleep(0.2)
            self.assertEqual(self.json("info", "study")["last_year"], 2008)
        messages = [update.communicate()[1] for update in updates]
        self.assertEqual([update.returncode for update in updates], [0, 0], messages)
        self.assertEqual(sorted("Nothing is new" in message for message in messages), [False, True])
        self.assertEqual(self.json("changes", "study"), self.json("changes", "study", "--since", 2008))


class Fetching(Case):
    def setUp(self):
        super().setUp()
        self.pubmed = MockPubmed(self)
        self.papers = make_papers(600, 60)
        self.pubmed.publish(self.papers[:450], "Migraine")

    def run_program(self, *arguments, **options):
        return super().run_program(*arguments, env=self.pubmed.environment, **options)

    def fetched(self):
        asked = [
            int(pmid) for request in self.pubmed.requests for pmid in request.get("id", "").split(",") if pmid
        ]
        self.pubmed.requests.clear()
        return asked

    def test_it_fetches_only_what_is_new_for_the_queries_that_made_the_study(self):
        self.run_program("fetch", "Migraine", "--out", "papers")
        self.run_program("discover", "papers", "--study", "study", "--no-backtest")
        (self.folder / "papers").rename(self.folder / "gone")
        self.pubmed.publish(self.papers[450:], "Migraine")
        self.fetched()
        before = self.json("predict", "study")
        self.pubmed.script = [None, (503, "down")]
        self.refuses(["update", "study", "--retries", 0], "503")
        self.refuses(["update", "study", "--term", "Nothing"], "unknown term")
        self.assertEqual(self.json("predict", "study"), before)
        self.assertEqual(set(self.fetched()), set(range(1450, 1600)))

        self.assertIn("came_true", self.run_program("update", "study", "--top", 100).stdout)
        self.assertIn("Nothing is new", self.run_program("update", "study").stderr)
        self.assertEqual((self.fetched(), self.json("info", "study")["papers"]), ([], 600))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["cache", "gone", "study"])
        self.assertEqual(self.json("update", "study", "--unfollow", "Migraine"), [])
        self.refuses(["update", "study", "--unfollow", "Migraine"], "does not follow")

    def test_revised_and_retracted_records_arrive_as_in_a_fresh_study(self):
        self.run_program("fetch", "Migraine", "--out", "papers")
        self.run_program("discover", "papers", "--study", "study", "--no-backtest")
        self.fetched()
        self.pubmed.papers[1001][1].extend(["Novel one", "Novel two"])
        # This one no longer matches the query.
        self.pubmed.papers[1002][1].remove("Migraine")
        self.pubmed.retracted = {1002, 1003}
        self.pubmed.revised = dict.fromkeys([1001, 1002, 1003], time.strftime("%Y/%m/%d"))
        self.assertIn("3 that it may have revised", self.run_program("update", "study").stderr)
        self.assertEqual(sorted(self.fetched()), [1001, 1002, 1003])
        self.run_program("fetch", "Migraine", "--out", "again")
        self.run_program("discover", "again", "--study", "fresh", "--no-backtest")
        study, fresh = (self.json("info", name) for name in ("study", "fresh"))
        self.assertEqual((study["papers"], study["links"]), (448, fresh["links"]))
        self.assertEqual(self.json("predict", "study"), self.json("predict", "fresh"))

    def test_a_merge_keeps_the_followed_queries(self):
        self.run_program("fetch", "Migraine", "--out", "papers")
        self.run_program("ingest", "study", "papers")
        self.run_program("merge", "merged", "study")
        self.assertEqual([row["query"] for row in self.json("update", "merged", "--queries")], ["Migraine"])

    def test_neighbors_can_be_added_to_a_topic_that_the_study_has_already(self):
        self.pubmed.papers = {
            k: (f"{2000 + k % 9}/01/01", ["Aura", f"T{k % 4}", f"U{k}"]) for k in range(1, 41)
        }
        self.run_program("ingest", "study", self.write("papers.jsonl", self.papers[::6]))
        lonely = self.run_program("update", "study", "--query", "Aura", "--expand").stderr
        self.assertTrue("no neighboring subject" in lonely and "neighbors.txt" not in lonely)
        self.pubmed.papers |= {k: ("2005/01/01", ["T1", f"U{k}"]) for k in range(41, 71)}
        self.run_program("update", "study", "--query", "Aura", "--expand")
        self.assertEqual(self.json("update", "study", "--queries")[0]["neighbors"], ['"T1"[mh:noexp]'])
        self.assertEqual(self.json("info", "study")["papers"], 170)

    def test_it_follows_the_neighbors_that_the_user_listed(self):
        self.write("papers/forelink-neighbors.txt", "Stroke  # mine\n")
        self.run_program("fetch", "Migraine", "--out", "papers", "--expand", "--budget", 70)
        self.run_program("ingest", "study", *(self.folder / "papers").glob("*.gz"))
        self.assertEqual(
            self.json("update", "study", "--queries"),
            [{"query": "Migraine", "budget": 70, "neighbors": ["Stroke"]}],
        )
        self.pubmed.publish(self.papers[450:550], "Stroke")
        self.pubmed.publish(self.papers[550:], "Aura")
        self.run_program("update", "study")
        self.assertEqual(self.json("info", "study")["papers"], 520)
        self.run_program("update", "study", "--query", "Aura")
        self.assertEqual(self.json("info", "study")["papers"], 570)
        self.assertEqual(
            [row["query"] for row in self.json("update", "study", "--queries")], ["Migraine", "Aura"]
        )


class Marks(Living):
    def setUp(self):
        super().setUp()
        self.start(make_papers(900, 80), "--vocab", self.write("vocabulary.tsv", make_vocabulary(80)))

    def test_lists_leave_out_what_is_set_aside_until_it_is_undone(self):
        first, second, third, *rest = self.ranks("--top", 12)
        likely = self.json("predict", "study", "--rank", "likely")
        self.run_program("mark", "study", first[1].lower(), first[0], "--as", "dismissed")
        self.run_program("mark", "study", *third, "--as", "dismissed")
        marks = self.json("mark", "study", *third, "--as", "known")
        self.assertEqual(
            [(pair_of(row), row["mark"]) for row in marks], [(first, "dismissed"), (third, "known")]
        )
        self.assertEqual(
            list(self.ranks("--top", 10).items()), list(zip([second, *rest], range(1, 11), strict=True))
        )
        notes = self.run_program("predict", "study").stderr
        self.assertRegex(
            notes, r"1 pair that you dismissed .*--keep dismissed(.|\n)*1 pair that you marked as known"
        )
        self.assertNotIn(first, self.ranks("--term", first[0]))
        self.assertEqual(list(self.ranks("--top", 3, "--keep", "known")), [second, third, rest[0]])
        self.assertEqual(self.json("predict", "study", "--rank", "likely"), likely)
        for shard in (1, 2):
            self.run_program("predict", "study", "--shard", f"{shard}/2", "--out", f"part{shard}")
        self.assertEqual(self.ranks("--from-shards", "part1", "part2"), self.ranks())

        self.run_program("mark", "study", *first, "--undo")
        self.assertEqual(list(self.ranks("--top", 2)), [first, second])
        self.refuses(["mark", "study", *first, "--undo"], "no such mark")
        self.refuses(
            ["mark", "study", "Nothing", first[0], "--as", "known"], "'Nothing' names no single term"
        )
        self.refuses(["mark", "study", *first], "--as or --undo", status=2)

    def test_the_shortlist_is_always_reported_and_a_dismissed_pair_is_not(self):
        top, everything = self.ranks(), list(self.ranks("--rank", "likely", "--top", 3000))
        linked = links(self.papers, 2011)
        lucky = next(pair for pair in everything[500:] if pair in linked)
        idle, old = (
            next(pair for pair in everything[::-1] if pair not in linked),
            min(links(self.papers, 2008)),
        )
        dismissed = next(pair for pair in top if pair in linked)
        for pair in (lucky, idle, old):
            self.run_program("mark", "study", *pair, "--as", "shortlisted", "--note", "Ask the lab")
        self.run_program("mark", "study", *dismissed, "--as", "dismissed")
        self.assertEqual(self.json("mark", "study", *old, "--as", "shortlisted")[-1]["note"], "Ask the lab")
        rows = {pair_of(row): row for row in self.json("update", "study", "later.jsonl")}
        self.assertEqual({pair for pair, row in rows.items() if row["shortlisted"]}, {lucky, idle, old})
        self.assertEqual((rows[lucky]["change"], rows[old]["change"]), ("came_true", "unchanged"))
        self.assertTrue(rows[idle]["probability"] and rows[idle]["earlier_probability"])
        self.assertNotIn(dismissed, rows)
