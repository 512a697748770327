import gzip
import json
import shutil
import ssl
import subprocess
import time
import unittest
from itertools import pairwise

from mock_pubmed import KEY, MockPubmed
from support import WINDOW, Case, make_papers


class Fetch(Case):
    def setUp(self):
        super().setUp()
        self.server = MockPubmed(self)

    def add(self, count, headings, day="2001/05/03"):
        first = len(self.server.papers) + 1
        self.server.papers |= dict.fromkeys(range(first, first + count), (day, headings))

    def run_program(self, *arguments, **options):
        done = super().run_program(*arguments, env=self.server.environment, **options)
        self.assertNotIn(KEY, done.stdout + done.stderr)
        return done

    def fetch(self, *flags):
        return self.json("fetch", "Migraine", "--out", "papers", *flags)

    def stored(self):
        summary = self.json("ingest", f"study{time.monotonic_ns()}", "papers")
        self.assertEqual((summary["records"], summary["files_skipped"]), (summary["papers"], 0))
        return summary["papers"]

    def test_a_large_query_is_split_by_date_and_a_crowded_day_by_id(self):
        self.add(10_100, ["Migraine"])
        self.add(50, ["Migraine"], "1985/01/01")
        [row] = self.fetch()
        self.assertEqual((row["matches"], row["fetched"], self.stored()), (10_150,) * 3)

    def test_it_keeps_to_the_rate_limit_and_names_itself(self):
        self.add(1100, ["Migraine"])
        del self.server.environment["NCBI_API_KEY"]
        self.fetch("--email", "a@example.org")
        requests = self.server.requests
        self.assertTrue(all(b["time"] - a["time"] >= 1 / 3 for a, b in pairwise(requests)))
        self.assertEqual(
            {(r["tool"], r["email"], r.get("api_key")) for r in requests},
            {("forelink", "a@example.org", None)},
        )

    def test_it_resumes_and_fetches_only_what_is_new_or_damaged(self):
        self.add(1200, ["Migraine"])
        self.server.script = [None, None, (503, "")]
        self.refuses(["fetch", "Migraine", "--out", "papers", "--retries", 0], "503", "repeat the command")
        self.assertEqual(self.fetch()[0]["already_there"], 500)
        self.add(3, ["Migraine"])
        self.server.withdrawn = {1203}
        next((self.folder / "papers").glob("*-00001200.xml.gz")).write_bytes(
            gzip.compress(b"<PubmedArticleSet><Pub")
        )
        [row] = self.fetch()
        self.assertEqual(
            (row["already_there"], row["fetched"], row["missing"], self.stored()), (1000, 202, 1, 1202)
        )

    def test_passing_failures_are_retried(self):
        self.add(2, ["Migraine"])
        self.server.script = [
            (429, '{"error":"API rate limit exceeded"}'),
            None,
            (200, "<PubmedArticleSet><PubmedArticle>"),
            (400, ""),
        ]
        self.assertEqual(self.fetch()[0]["fetched"], 2)
        self.assertEqual({request["api_key"] for request in self.server.requests}, {KEY})

    def test_no_failure_passes_for_an_empty_result(self):
        not_found = "<eSearchResult><Count>0</Count><ErrorList>"
        not_found += "<PhraseNotFound>abc</PhraseNotFound></ErrorList></eSearchResult>"
        for reply, cause in [
            (
                (200, "<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>"),
                "Search Backend failed",
            ),
            ((200, "<html><body>Busy</body></html>"), "web page"),
            ((200, not_found), "does not know 'abc'"),
            ((200, "<eSearchResult><Count>0</Count></eSearchResult>"), "no paper"),
            ((200, "<eSearchResult><Count>5</Count></eSearchResult>"), "listed only 0"),
            ((400, json.dumps({"error": "API key invalid", "api-key": KEY})), "API key invalid"),
        ]:
            self.server.script = [reply]
            self.refuses(["fetch", "Migraine", "--out", "papers", "--retries", 0], cause)

    def test_a_phrase_that_pubmed_ignores_is_no_count_of_zero(self):
        papers = make_papers()
        for paper in papers:
            paper["terms"] = [term.replace("Term", "Rare thing ") for term in paper["terms"]]
        vocabulary = "id,name\n" + "".join(f"C{k:07},Rare thing {k:03}\n" for k in range(220))
        self.run_program("ingest", "study", self.write("a", papers), "--vocab", self.write("v", vocabulary))
        self.run_program("train", "study", *WINDOW)
        row = self.json("predict", "study", "--top", 1)[0]
        self.add(3, [row["term_a"], row["term_b"]])
        ignored = f"<QuotedPhraseNotFound>&quot;{row['term_a']}&quot;[Title/Abstract]</QuotedPhraseNotFound>"
        ignored = (
            200,
            f"<eSearchResult><Count>0</Count><WarningList>{ignored}</WarningList></eSearchResult>",
        )
        for script, count in (([ignored, ignored], None), ([ignored], 3)):
            self.server.script = script
            rows = self.json("predict", "study", "--top", 2, "--check-pubmed")
            self.assertEqual(rows[0]["pubmed_papers"], count)
        self.assertIn(f'"{row["term_a"]}"[Title/Abstract:~0]', self.server.requests[1]["term"])
        self.assertFalse(any("Supplementary" in request["term"] for request in self.server.requests))

    @unittest.skipUnless(shutil.which("openssl"), "openssl is absent")
    def test_the_environment_names_the_certificates_to_trust(self):
        make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out own.pem -subj /CN=test -addext"
        subprocess.run(
            [*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=self.folder, capture_output=True, check=True
        )
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "own.pem", self.folder / "key")
        self.server = MockPubmed(self, tls)
        self.add(1, ["Migraine"])
        plain = {
            key: value
            for key, value in self.server.environment.items()
            if "CERT" not in key and "CA_B" not in key
        }
        self.server.environment = plain
        self.refuses(["fetch", "Migraine", "--out", "papers"], "cannot be verified", "SSL_CERT_FILE")
        for variable in ("SSL_CERT_FILE", "CURL_CA_BUNDLE"):
            self.server.environment = plain | {variable: "own.pem"}
            self.assertEqual(self.fetch()[0]["matches"], 1)

    def test_expand_brings_specific_neighbors_within_the_budget(self):
        self.add(10, ["Migraine", "Humans", "Vasospasm", "Aura"])
        self.add(12, ["Migraine", "Humans", "Brain"])
        self.add(8, ["Migraine", "Serotonin"])
        self.add(20, ["Vasospasm", "Magnesium"])
        self.add(100, ["Serotonin"])
        self.add(2000, ["Brain"])
        rows = self.fetch("--expand", "--neighbors", 2, "--budget", 70)
        self.assertEqual(
            [(row["query"], row["fetched"]) for row in rows],
            [("Migraine", 30), ('"Vasospasm"[mh:noexp]', 20), ('"Serotonin"[mh:noexp]', 50)],
        )
        self.assertEqual(sum(row["fetched"] for row in self.fetch("--expand", "--budget", 70)), 0)
        self.write("papers/forelink-neighbors.txt", "# mine\r\nBrain\r\n")
        self.assertEqual(self.fetch("--expand", "--budget", 5)[1]["fetched"], 5)
        self.assertEqual(self.stored(), 105)

    def test_mesh_goes_into_the_cache_with_its_supplementary_concepts(self):
        paper = self.write("a.jsonl", [{"year": 2001, "title": "Foo syndrome and aches"}])
        self.refuses(["papers", paper, "--vocab", "mesh"], "forelink fetch --mesh")
        self.refuses(["fetch", "--mesh"], "no edition")
        year = time.gmtime().tm_year
        self.server.files = {
            f"/desc{year}.gz": gzip.compress(
                b"<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Ache</String>"
                b"</DescriptorName><TreeNumberList><TreeNumber>C23</TreeNumber></TreeNumberList></DescriptorRecord></DescriptorRecordSet>"
            ),
            f"/supp{year}.gz": gzip.compress(
                b"<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI>"
                b"<SupplementalRecordName><String>Foo syndrome</String></SupplementalRecordName>"
                b"<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo>"
                b"<DescriptorUI>*D1</DescriptorUI></DescriptorReferredTo></HeadingMappedTo>"
                b"</HeadingMappedToList></SupplementalRecord>"
                b"</SupplementalRecordSet>"
            ),
        }
        with gzip.open(self.json("fetch", "--mesh")["vocabulary"], "rt") as table:
            self.assertIn("C1\tFoo syndrome\t\tC23.C1\t\t\t\t\n", table.read())
        self.assertEqual(self.json("papers", paper, "--vocab", "mesh")["term_ids"], ["C1", "D1"])
        self.server.files = {}
        self.run_program("fetch", "--mesh")
