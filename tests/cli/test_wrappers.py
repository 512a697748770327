import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
from xml.sax.saxutils import escape

from support import ROOT, WINDOW, Case, article, article_set, make_papers

TABLE = "id,year,terms\n1,2001,a;b\n"


def archive(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as out:
        for name, content in members.items():
            out.writestr(name, content)
    return packed.getvalue()


def tar(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as out:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            out.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zstd(content):
    """A frame with one block that is stored as it is."""
    size = len(content)
    return (
        b"\x28\xb5\x2f\xfd\xa0" + size.to_bytes(4, "little") + (8 * size + 1).to_bytes(3, "little") + content
    )


def workbook(sheets, strings=()):
    """Each sheet is the XML of its rows. Style 1 is a date."""
    members = {
        f"xl/worksheets/{k}.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
        for k, rows in enumerate(sheets)
    }
    numbers = range(len(sheets))
    listed = "".join(f'<x:sheet name="S{k}" r:id="r{k}"/>' for k in numbers)
    links = "".join(f'<Relationship Id="r{k}" Target="worksheets/{k}.xml"/>' for k in numbers)
    return archive(
        members
        | {
            "xl/workbook.xml": f"<x:workbook><x:sheets>{listed}</x:sheets></x:workbook>",
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/sharedStrings.xml": "<sst>" + "".join(f"<si>{text}</si>" for text in strings) + "</sst>",
            "xl/styles.xml": '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>',
        }
    )


def row(*texts):
    return (
        "<row>" + "".join(f'<c t="inlineStr"><is><t>{escape(text)}</t></is></c>' for text in texts) + "</row>"
    )


class Wrappers(Case):
    def read(self, name, content):
        done = self.run_program("papers", self.write(name, content), "--terms-from", "given")
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    def test_a_zip_is_read_like_a_folder(self):
        members = {
            "z/b.csv.gz": gzip.compress(TABLE.replace("1,", "2,", 1).encode()),
            "z/a.csv": TABLE,
            "z/c": workbook([row("id", "year", "terms") + row("3", "2003", "a")]),
            "README": "Exported on Monday.\n",
            "__MACOSX/z/._a.csv": b"\0\5\x16\7",
        }
        papers, messages = self.read("export", archive(members))
        self.assertEqual([paper["id"] for paper in papers], ["1", "2", "3"])
        self.assertIn("README in export", messages)
        self.assertNotIn("MACOSX", messages)
        with open(self.folder / "export", "rb") as piped:
            self.assertEqual(len(self.run_program("papers", "-", stdin=piped).stdout.splitlines()), 3)

    def test_each_compression_and_tar_is_read_and_refused_when_cut(self):
        both = tar(
            {"b/é.csv": TABLE.replace("1,", "2,", 1).encode(), "a.csv.xz": lzma.compress(TABLE.encode())}
        )
        for pack in (gzip.compress, bz2.compress, lzma.compress, zstd):
            for content, ids in ((TABLE.encode(), ["1"]), (both, ["1", "2"])):
                with self.subTest(pack=pack, ids=ids):
                    self.assertEqual([paper["id"] for paper in self.read("a", pack(content))[0]], ids)
                    self.refuses(
                        ["ingest", "study", self.write("cut", pack(content)[:-6])], "cut is truncated"
                    )
        self.refuses(["ingest", "study", self.write("cut", both[:1550])], "cut is truncated")

    def test_an_old_workbook_keeps_its_dates_numbers_and_long_cells(self):
        whole = (ROOT / "tests" / "data" / "papers.xls").read_bytes()
        for content in (whole, archive({"a.xls": whole, "b.doc": whole[:8] + bytes(600)})):
            papers, _ = self.read("book", content)
            self.assertEqual(
                [[paper[key] for key in ("pmid", "year", "month", "title", "terms")] for paper in papers],
                [
                    ["31234567", 2001, 5, '"Kelp" and TNF-\u03b1', ["kelp", "Sjögren"]],
                    ["7", 1999, None, "Lichen", ["moss"]],
                ],
            )
            self.assertEqual(papers[0]["abstract"], "Kelp grew by 5 µm. " * 500 + "\nThe end.")
        self.refuses(["papers", self.write("cut", whole[:5000])], "cut", "truncated")

    def test_another_encoding_is_named(self):
        for encoding, name, title in (
            ("gbk", "GB18030", "海带对痛风病人的影响以及有关治疗方法的研究进展和临床应用"),
            ("cp1251", "windows-1251", "Влияние морской капусты на течение подагры у пожилых"),  # noqa: RUF001
            ("utf-16-be", "UTF-16BE", "Kelp and gout"),
        ):
            papers, messages = self.read("a", f"year,title\n2001,{title}\n".encode(encoding))
            self.assertEqual(papers[0]["title"], title)
            self.assertIn(f"read as {name}", messages)

    def test_a_workbook_keeps_its_dates_numbers_gaps_and_rich_text(self):
        data = (
            row("My search")
            + '<row r="2"/>'
            + row("PMID", "Date", "Abstract", "Title", "Keywords")
            + '<row><c r="A4"><v>1.2345678E7</v></c><c r="B4" s="1"><v>37014</v></c>'
            + '<c r="D4" t="s"><v>0</v></c><c r="E4" t="s"><v>1</v></c></row>'
            + '<row><c><v>2</v></c><c s="1"><v>1999</v></c><c t="e"><v>#N/A</v></c>'
            + '<c t="str"><f>A</f><v>b</v></c></row>'
        )
        strings = ['<r><t>"On" </t></r><r><t>pain</t></r><rPh><t>x</t></rPh>', "<t>Pain, Back_x000D_\nb</t>"]
        papers, messages = self.read("book", workbook([row("Notes on the search"), "", data], strings))
        fields = [
            [paper[key] for key in ("pmid", "year", "month", "abstract", "title", "terms")]
            for paper in papers
        ]
        self.assertEqual(
            fields,
            [["12345678", 2001, 5, "", '"On" pain', ["Pain, Back", "b"]], ["2", 1999, None, "", "b", []]],
        )
        self.assertIn("sheet 'S0' of book", messages)

    def test_bad_archives_are_refused_by_name(self):
        whole = archive({"a.csv": TABLE * 50})
        repeated = "<row>" + '<c t="s"><v>0</v></c>' * 3 + "</row>"
        for content, cause in [
            (whole[:-30], "truncated"),
            (whole[:45] + b"\xff\xff" + whole[47:], "damaged"),
            (archive({}), "no files"),
            (archive({"a.txt": "hello\n", "b.txt": "there\n"}), "holds papers"),
            (archive({"inner.zip": whole}), "packed again"),
            (archive({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}), "office document"),
            (archive({"bomb.csv": TABLE + "\n" * 70_000_000}), "500 times"),
            (workbook([row("year", "terms") + repeated]), "text that the workbook lacks"),
        ]:
            with self.subTest(cause):
                self.refuses(["ingest", "study", self.write("bad", content)], "bad", cause)

    def test_a_broken_xml_record_spoils_no_other(self):
        records = [article(k, "ab") for k in range(1, 8)]
        records[1] = records[1].replace("</ArticleTitle>", "")
        records[3] = records[3].removesuffix("</PubmedArticle>")
        records[5] = records[5].replace("The paper", "&#0;")
        papers, messages = self.read("a.xml", article_set("\n".join(records)))
        self.assertEqual([paper["id"] for paper in papers], ["1", "3", "5", "7"])
        for line in (2, 4, 6):
            self.assertIn(f"a.xml, line {line}:", messages)
        self.refuses(["ingest", "study", "a.xml", "--strict"], "a.xml, line 2")

    def test_ingest_draws_the_years_and_warns_of_an_incomplete_one(self):
        papers = [paper for paper in make_papers(1200) if paper["year"] > 2007]
        done = self.run_program("ingest", "whole", self.write("a.jsonl", papers))
        self.assertIn(f"2011 {'#' * 40} 100", done.stdout)
        self.assertNotIn("incomplete", done.stderr)
        done = self.run_program("ingest", "cut", self.write("a.jsonl", papers[:-80]))
        self.assertIn(f"2011 {'#' * 8} 20", done.stdout)
        self.assertIn("2011, looks incomplete", done.stderr)

    def test_an_edge_list_takes_descriptions_and_vectors_of_its_nodes(self):
        pairs = [
            (*paper["terms"][:2], paper["year"]) for paper in make_papers(1500) if len(paper["terms"]) > 1
        ]
        edges = self.write("edges", "".join(f"{a[4:]} {b[4:]} {year}\n" for a, b, year in pairs))
        rng = random.Random(0)
        vectors = "220 3\n" + "".join(
            f"{k:03} {k / 220:.3f} {1 - k / 220:.3f} {rng.random():.3f}\n" for k in range(220)
        )
        described = "id,description\n" + "".join(f"{k:03},family{k // 10} member\n" for k in range(220))
        forecasts = [
            self.json("discover", edges, *WINDOW, "--no-backtest", *flags)
            for flags in ([], ["--vocab", self.write("v", vectors)], ["--vocab", self.write("d", described)])
        ]
        self.assertEqual(len({rows[0]["probability"] for rows in forecasts}), 3)
        self.refuses(
            ["papers", edges, "--vocab", self.write("v", vectors + "x 0.5\n")], "v, line 222", "3 numbers"
        )
