import csv
import io
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from support import HOSTILE, WINDOW, Case, make_papers, papers_with_text


class Server(Case):
    def start(self, study, *flags):
        self.host = urlsplit(self.serve(study, *flags)).netloc

    def ask(self, route, method="GET", body=None, headers=None, status=200, **query):
        connection = HTTPConnection(self.host)
        self.addCleanup(connection.close)
        connection.request(method, f"/api/{route}?{urlencode(query, True)}", body, headers or {})
        reply = connection.getresponse()
        text = reply.read().decode("utf-8-sig")
        self.assertEqual(reply.status, status, text)
        return json.loads(text) if "json" in reply.headers["Content-Type"] else text

    def finished_job(self):
        while (job := self.ask("job"))["state"] == "running":
            time.sleep(0.05)
        return job

    def test_it_answers_as_the_command_line_does_to_many_at_once(self):
        study = self.trained_study(papers_with_text())
        self.start(study)
        rows = self.json("predict", study, "--term", "Term050")
        pair = {"a": "Term050", "b": rows[0]["term_b"]}
        explanation = self.json("explain", study, *pair.values())
        with ThreadPoolExecutor(20) as clients:
            answers = list(
                clients.map(
                    lambda _: (
                        self.ask("hypotheses", term="Term050")["hypotheses"],
                        self.ask("explain", **pair),
                    ),
                    range(40),
                )
            )
        self.assertEqual(answers, [(rows, explanation)] * 40)
        self.assertEqual(self.ask("terms", q="alias50")[0]["name"], "Term050")
        self.assertEqual(self.ask("terms", q="Trem050")[0]["name"], "Term050")
        self.assertEqual(
            self.ask("track-record")["rows"], self.json("backtest", study, "--until", 2005, "--horizon", 3)
        )

    def test_it_follows_a_study_that_another_program_changes(self):
        study = self.trained_study()
        self.start(study)
        self.assertEqual(self.ask("hypotheses")["model"]["until"], "2008")
        self.run_program("ingest", study, self.write("more.jsonl", [{"year": 2001, "terms": ["a", "b"]}]))
        self.assertIn("stale", self.ask("hypotheses", status=409)["error"])
        self.ask("train", "POST", status=202)
        self.assertEqual(self.finished_job()["state"], "done")
        self.assertEqual(self.ask("hypotheses")["model"]["until"], "2011")

    def test_an_update_that_is_stopped_or_fails_leaves_nothing_and_marks_reach_cached_answers(self):
        study = self.trained_study()
        self.start(study)
        before = self.ask("hypotheses")["hypotheses"]
        with closing(sqlite3.connect(self.folder / study)) as other:
            other.execute("BEGIN IMMEDIATE")
            self.ask("update", "POST", status=202)
            self.ask("job", "DELETE")
            self.assertIn("interrupted", self.finished_job()["error"])
        files = [("good.jsonl", json.dumps({"year": 2001, "terms": ["a", "b"]})), ("bad.txt", "No papers.")]
        numbers = [self.ask("update/upload", "POST", body, name=name)["upload"] for name, body in files]
        self.ask("update", "POST", status=202, upload=numbers)
        self.assertIn("bad.txt is in no format", self.finished_job()["error"])
        self.assertEqual(self.ask("hypotheses")["hypotheses"], before)
        self.run_program("mark", study, before[0]["term_a"], before[0]["term_b"], "--as", "known")
        answer = self.ask("hypotheses")
        self.assertEqual(answer["hypotheses"], self.json("predict", study))
        self.assertEqual(answer["left_out"][-1]["filter"], "known")

    def test_an_abandoned_request_and_a_dropped_year_are_answered_when_asked_again(self):
        study = self.trained_study(make_papers(9000, 700))
        self.start(study)
        self.ask("study")
        leaver = HTTPConnection(self.host)
        leaver.request("GET", "/api/hypotheses?as_of=2007")
        leaver.close()
        rows = self.json("predict", study, "--as-of", 2007)
        self.assertEqual(self.ask("hypotheses", as_of=2007)["hypotheses"], rows)
        self.ask("hypotheses", as_of=2006)
        self.assertEqual(self.ask("hypotheses", as_of=2007, top=5)["hypotheses"], rows[:5])

    def test_bad_requests_get_a_reason(self):
        self.start(self.trained_study(), "--max-upload", 1)
        for route, status, cause, options in [
            ("study", 403, "Host", {"headers": {"Host": "evil.example"}}),
            ("study", 403, "Host", {"headers": {"Host": "localhost.evil.example:80"}}),
            ("train", 403, "Origin", {"method": "POST", "headers": {"Origin": "http://evil.example"}}),
            ("train", 403, "Origin", {"method": "POST", "headers": {"Origin": "null"}}),
            ("study", 403, "another site", {"headers": {"Sec-Fetch-Site": "cross-site"}}),
            ("upload", 413, "1 MiB", {"method": "POST", "headers": {"Content-Length": "2000000"}}),
            (
                "upload",
                411,
                "Content-Length",
                {"method": "POST", "headers": {"Transfer-Encoding": "chunked"}},
            ),
            ("nothing", 404, "route", {}),
            ("hypotheses", 400, "whole number", {"top": "-1"}),
            ("hypotheses", 400, "no parameter", {"trem": "a"}),
            ("hypotheses", 400, "not a filter", {"keep": "all"}),
            ("hypotheses", 400, "soon", {"as_of": "soon"}),
            ("hypotheses", 400, "from 1000 to 20", {"as_of": "9999"}),
            ("hypotheses", 400, "up to 10000", {"top": "10001"}),
            ("hypotheses", 422, "1990", {"as_of": "1990"}),
            ("hypotheses", 422, "Did you mean 'Term050'", {"term": "Trem050"}),
            ("hypotheses", 422, "unknown term", {"term": b"\xff'; DROP TABLE records; --"}),
            ("marks", 400, "'as'", {"method": "PUT", "a": "Term001", "b": "Term002"}),
            ("marks", 422, "no single term", {"method": "PUT", "a": "x", "b": "Term002", "as": "known"}),
            ("marks", 404, "no such mark", {"method": "DELETE", "a": "Term001", "b": "Term002"}),
            ("changes", 422, "not been updated", {}),
            ("term", 400, "one term", {}),
            ("update", 400, "no parameter", {"method": "POST", "base_url": "x"}),
            ("update", 404, "not waiting", {"method": "POST", "upload": "7"}),
            ("train", 400, "whole number", {"method": "POST", "min_papers": "0"}),
            ("explain", 400, "'b'", {"a": "Term050"}),
            ("marks", 400, "takes a note", {"method": "PUT", "body": "x", "a": "a", "b": "b", "as": "known"}),
        ]:
            with self.subTest(route=route, cause=cause):
                self.assertIn(cause, self.ask(route, status=status, **options)["error"])
        self.assertEqual(self.ask("study", headers={"Origin": f"http://{self.host}"})["papers"], 2400)
        self.refuses(["serve", "study", "--port", self.host.split(":")[1]], "in use")
        self.refuses(["serve", "papers.jsonl"], "not a Forelink study")

    def test_uploads_make_a_study_and_the_shortlist_outlasts_training(self):
        self.start("new")
        self.assertIsNone(self.ask("study")["model"])
        self.ask(
            "upload", "POST", "\n".join(map(json.dumps, make_papers())), status=202, name="../../up.jsonl"
        )
        self.assertIn("Trained walk", self.finished_job()["log"][-1])
        pair = {"a": "Term001", "b": "Term200", "as": "shortlisted"}
        self.ask("marks", "PUT", "first", **pair)
        self.ask("marks", "PUT", HOSTILE, **pair | {"a": "Term200", "b": "Term001"})
        self.ask("marks", "PUT", **pair | {"b": "Term201", "as": "known"})
        self.run_program("train", "new", *WINDOW)
        self.start("new")
        [row] = csv.DictReader(io.StringIO(self.ask("marks", format="csv", **{"as": "shortlisted"})))
        self.assertEqual((row["term_a"], row["term_b"], row["note"]), ("Term001", "Term200", "'" + HOSTILE))
        self.assertIn("pubmed.ncbi", row["pubmed"])
        self.assertEqual(self.ask("marks", "PUT", **pair)[-1]["note"], HOSTILE)
        self.assertEqual(self.ask("marks", "PUT", clear_note=1, **pair)[-1]["note"], "")
        self.assertEqual([row["mark"] for row in self.ask("marks", "DELETE", **pair)], ["known"])
