"""The program and its server still offer all that tests/data/released lists."""

import gzip
import json
import re
import time
from http.client import HTTPConnection
from itertools import zip_longest
from urllib.parse import urlsplit

from mock_pubmed import MockPubmed
from released import keys_of, missing, released
from support import Case, make_papers, make_vocabulary


class Flags(Case):
    def test_help_lists_every_command_and_flag(self):
        self.assertRegex(self.run_program("--version").stdout, r"^forelink \d")
        overview = self.run_program("--help").stdout
        for name, command in released("commands").items():
            with self.subTest(name):
                self.assertIn(name, overview)
                words = re.findall(r"[\w-]+", self.run_program(name, "--help").stdout)
                self.assertEqual(missing(command["flags"], words), [])

    def test_every_positional_and_choice_is_accepted(self):
        """The files are missing, so a command that understood its arguments exits with 1 rather than 2."""
        for name, command in released("commands").items():
            choices = command.get("choices", {})
            for values in zip_longest(*map(str.split, choices.values())):
                flags = [word for pair in zip(choices, values, strict=True) if pair[1] for word in pair]
                with self.subTest(name, flags=flags):
                    self.run_program(name, *command["arguments"].split(), *flags, status=1)
        for shell in released("commands")["completion"]["shells"].split():
            self.assertIn("forelink", self.run_program("completion", shell).stdout)


class WithStudy(Case):
    """Makes the files that the listed commands and requests name."""

    def setUp(self):
        super().setUp()
        papers = make_papers(500, 60)
        papers += [{"id": str(k), "year": 2010, "terms": ["Late", f"Term{k:03}"]} for k in range(3)]
        for paper in papers:
            paper |= {"title": f"Paper {paper['id']}", "abstract": f"We saw {' with '.join(paper['terms'])}."}
        self.write("papers.jsonl", papers)
        self.write("positives.jsonl", [paper for paper in papers[:400] if "Term001" in paper["terms"]])
        self.write("pile.jsonl", papers[400:])
        self.write("done.csv", "id,decision\n1400,exclude\n")
        self.write("pairs.csv", "term_a,term_b\nTerm020,Term045\n")
        self.write("terms.tsv", make_vocabulary(60))
        self.pubmed = MockPubmed(self)
        self.pubmed.papers = {1: ("2001/05/03", ["Migraine"])}
        self.output_of("ingest study papers.jsonl --vocab terms.tsv")
        self.output_of("train study --until 2008 --horizon 3")

    def output_of(self, command):
        return self.run_program(*command.split(), "--threads", 1, env=self.pubmed.environment).stdout


class Results(WithStudy):
    def setUp(self):
        super().setUp()
        descriptors = (
            b"<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName>"
            b"<String>Ache</String></DescriptorName></DescriptorRecord></DescriptorRecordSet>"
        )
        supplements = (
            b"<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI>"
            b"<SupplementalRecordName><String>Foo</String></SupplementalRecordName></SupplementalRecord>"
            b"</SupplementalRecordSet>"
        )
        year = time.gmtime().tm_year
        self.pubmed.files = {
            f"/desc{year}.gz": gzip.compress(descriptors),
            f"/supp{year}.gz": gzip.compress(supplements),
        }

    def names_in(self, command, kind):
        if kind == "columns":
            return self.output_of(f"{command} --format tsv").splitlines()[0].split("\t")
        text = self.output_of(f"{command} --format json")
        if kind == "summary":
            text = (self.folder / "summary.json").read_text()
        # `papers` writes JSON Lines, of which this reads the first.
        return keys_of(json.JSONDecoder().raw_decode(text)[0])

    def test_every_column_and_key_is_written(self):
        for command, result in released("results").items():
            for kind, names in result.items():
                with self.subTest(command, kind=kind):
                    self.assertEqual(missing(names, self.names_in(command, kind)), [])


class Routes(WithStudy):
    def setUp(self):
        super().setUp()
        self.host = urlsplit(self.serve("study", "--threads", 1)).netloc

    def names_in(self, request):
        """Return the keys of a JSON answer, the columns of CSV, or the elements of a page."""
        method, address = request.split()
        bodies = {"PUT": "A note", "POST": make_vocabulary(60) if "as=vocabulary" in address else ""}
        if "as=papers" in address:
            bodies["POST"] = (self.folder / "pile.jsonl").read_text()
        connection = HTTPConnection(self.host)
        self.addCleanup(connection.close)
        connection.request(method, address, bodies.get(method))
        reply = connection.getresponse()
        text = reply.read().decode("utf-8-sig")
        self.assertEqual(reply.status, 202 if method == "POST" else 200, text)
        while method == "POST" and self.job_state(connection) == "running":
            time.sleep(0.02)
        if text.startswith("<"):
            return re.findall(r"<(html|graphml)", text)
        return text.splitlines()[0].split(",") if "format=csv" in address else keys_of(json.loads(text))

    def job_state(self, connection):
        connection.request("GET", "/api/job")
        job = json.load(connection.getresponse())
        self.assertNotEqual(job["state"], "failed", job["error"])
        return job["state"]

    def test_every_route_takes_its_parameters_and_answers_with_its_keys(self):
        for request, names in released("routes").items():
            with self.subTest(request):
                self.assertEqual(missing(names, self.names_in(request)), [])
