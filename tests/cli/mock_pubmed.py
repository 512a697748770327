"""E-utilities on loopback, with their limits and their ways of failing."""

import gzip
import hashlib
import os
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from support import article_set

KEY = "secret-key-123"


def record(pmid, day, headings, is_retracted=False, abstract=""):
    mesh = "".join(
        f'<MeshHeading><DescriptorName UI="D1">{name}</DescriptorName></MeshHeading>' for name in headings
    )
    text = abstract and f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>"
    kind = "Retracted Publication" if is_retracted else "Journal Article"
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleDate><Year>{day[:4]}</Year>"
        f"</ArticleDate><PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList>"
        f"{text}</Article><MeshHeadingList>{mesh}</MeshHeadingList></MedlineCitation></PubmedArticle>"
    )


class MockPubmed(ThreadingHTTPServer):
    """`papers` maps a PMID to its day and headings. `script` has the first replies; None is a true one.

    `revised` has the day on which a record last changed, which is otherwise its own day. `aliases` has the
    PMIDs of queries that match no heading.
    """

    def __init__(self, case, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.papers, self.files, self.withdrawn = {}, {}, set()
        self.revised, self.retracted, self.abstracts = {}, set(), {}
        self.script, self.requests, self.aliases = [], [], {}
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/"
        self.environment = os.environ | {
            "NCBI_API_KEY": KEY,
            "FORELINK_EUTILS_URL": self.url,
            "FORELINK_MESH_URL": self.url,
            "FORELINK_PUBMED_URL": self.url,
            "FORELINK_CACHE": str(case.folder / "cache"),
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        case.addCleanup(self.server_close)
        case.addCleanup(self.shutdown)

    def handle_error(self, *_):
        """A client that a test has killed leaves a broken pipe."""

    def publish_mesh(self, names):
        descriptors = "".join(
            f"<DescriptorRecord><DescriptorUI>D{k:06}</DescriptorUI><DescriptorName><String>{name}</String>"
            "</DescriptorName></DescriptorRecord>"
            for k, name in enumerate(names)
        )
        supplement = (
            "<SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI><SupplementalRecordName>"
            "<String>Foo</String></SupplementalRecordName></SupplementalRecord>"
        )
        for stem, kind, records in (
            ("desc", "Descriptor", descriptors),
            ("supp", "Supplemental", supplement),
        ):
            text = f"<{kind}RecordSet>{records}</{kind}RecordSet>"
            self.files[f"/{stem}{time.gmtime().tm_year}.gz"] = gzip.compress(text.encode())

    def publish_file(self, stem, papers, deleted=()):
        """Adds a file such as "baseline/pubmed26n0001", with its checksum, to its folder's listing."""
        records = [
            record(paper["id"], str(paper["year"]), paper["terms"], abstract=f"On {paper['terms'][0]}.")
            for paper in papers
        ]
        deletions = "".join(f'<PMID Version="1">{pmid}</PMID>' for pmid in deleted)
        text = article_set(*records, deletions and f"<DeleteCitation>{deletions}</DeleteCitation>")
        folder, name = f"{stem}.xml.gz".split("/")
        self.files[f"/{folder}/{name}"] = packed = gzip.compress(text.replace(' UI="D1"', "").encode())
        self.files[f"/{folder}/{name}.md5"] = f"MD5({name})= {hashlib.md5(packed).hexdigest()}\n".encode()
        lines = "".join(
            f'<a href="{each}">{each}</a>   2026-01-29 14:48   {size}\n'
            for each, size in ((name, "9.5K"), (f"{name}.md5", 60))
        )
        self.files[f"/{folder}/"] = self.files.get(f"/{folder}/", b"<pre>\n") + lines.encode()

    def publish(self, papers, topic):
        """Adds the papers of `make_papers`, each of which the query `topic` then finds."""
        self.papers |= {
            int(each["id"]): (f"{each['year']}/05/03", [topic, *each["terms"]]) for each in papers
        }

    def kinds_of(self, pmid):
        return ["Retracted Publication"] if pmid in self.retracted else []

    def search(self, form):
        term = form["term"]
        low, high = (
            map(int, found.groups()) if (found := re.search(r"(\d+):(\d+)\[uid]", term)) else (0, 10**9)
        )
        groups = [
            set(re.findall(r'"([^"]+)"', part)) or {part.strip("()")}
            for part in term.split(" AND ")
            if "[uid]" not in part and part != "all[sb]"
        ]
        first, last = form.get("mindate", "0"), form.get("maxdate", "9")
        days = self.revised if form.get("datetype") == "mdat" else {}
        ids = [
            pmid
            for pmid, (day, headings) in self.papers.items()
            if first <= days.get(pmid, day) <= last
            and low <= pmid <= high
            and (
                pmid in self.aliases[term]
                if term in self.aliases
                else all(not group.isdisjoint([*headings, *self.kinds_of(pmid)]) for group in groups)
            )
        ]
        listed = "".join(
            f"<Id>{pmid}</Id>" for pmid in ids[:9999][int(form["retstart"]) :][: int(form["retmax"])]
        )
        return f"<eSearchResult><Count>{len(ids)}</Count><IdList>{listed}</IdList></eSearchResult>"

    def fetch(self, form):
        ids = [int(pmid) for pmid in form["id"].split(",") if int(pmid) not in self.withdrawn]
        return (
            "<PubmedArticleSet>"
            + "".join(
                record(pmid, *self.papers[pmid], pmid in self.retracted, self.abstracts.get(pmid, ""))
                for pmid in ids
            )
            + "</PubmedArticleSet>"
        )


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.server.requests.append({"path": self.path})
        self.reply(
            200 if self.path in self.server.files else 404, self.server.files.get(self.path, b"<html>")
        )

    def do_POST(self):
        server = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        server.requests.append(form | {"time": time.monotonic()})
        scripted = server.script.pop(0) if server.script else None
        status, body = scripted or (
            200,
            server.search(form) if "esearch" in self.path else server.fetch(form),
        )
        self.reply(status, body.encode())

    def log_message(self, *_):
        pass
