"""The kinds that a study gives its terms, with and without a vocabulary."""

from support import WINDOW, Case, make_papers


class Kinds(Case):
    def kinds(self, names, *options, later=None):
        """Renames the first terms of the papers, and returns the kinds that `explain` shows for them.

        The papers after the cut-off spell the terms as `later` does.
        """
        papers = make_papers(count=900, terms=60)
        rows = ["id,year,mesh\n"]
        for paper in papers:
            own = later if later and paper["year"] > 2008 else names
            spelled = {f"Term{k:03}": name for k, name in enumerate(own)}
            headings = ";".join(spelled.get(term, term) for term in paper["terms"])
            rows.append(f"{paper['id']},{paper['year']},{headings}\n")
        self.write("p.csv", "".join(rows))
        self.run_program("ingest", "s", "p.csv", *options)
        self.run_program("train", "s", *WINDOW)
        return [self.json("explain", "s", name.split("/")[0], "Term040")["a"]["kinds"] for name in names]

    def test_names_and_qualifiers_up_to_the_cut_off_tell_kinds(self):
        names = ["foozumab", "uveitis", "BRCA1", "Zorb/therapeutic use", "Quux/drug therapy", "Blip"]
        found = self.kinds(names, "--terms-from", "given", later=[*names[:5], "Blip/therapeutic use"])
        drug = ["drug", "chemical"]
        self.assertEqual(found, [drug, ["disease"], ["gene"], drug, ["disease"], []])

    def test_a_stated_kind_wins_even_where_inference_once_gave_it(self):
        rows = (
            "name,tree_numbers,kind\nRelapse,C23.550.291.1,disease\nFlare,C23.550.291.2,\nfoozumab,,probe\n"
        )
        self.write("v.csv", rows)
        found = self.kinds(["Relapse", "Flare", "foozumab"], "--vocab", "v.csv")
        self.assertEqual(found, [["disease"], ["phenotype"], ["probe"]])

    def test_the_bundled_genes_have_a_name(self):
        self.write("v.csv", "name,tree_numbers\nFoo,C10.1\n")
        self.assertEqual(
            self.kinds(["CAT", "Foo"], "--vocab", "genes", "--vocab", "v.csv"), [["gene"], ["disease"]]
        )

    def test_the_nodes_of_an_edge_list_have_no_kinds(self):
        names = {"Term000": "BRCA1", "Term001": "uveitis"}
        pairs = [(paper["terms"][:2], paper["year"]) for paper in make_papers(count=900, terms=60)]
        rows = [
            f"{names.get(t[0], t[0])},{names.get(t[-1], t[-1])},{year}\n"
            for t, year in pairs
            if t[0] != t[-1]
        ]
        self.write("e.csv", "source,target,year\n" + "".join(rows))
        self.run_program("ingest", "s", "e.csv")
        self.run_program("train", "s", *WINDOW)
        pair = self.json("explain", "s", "BRCA1", "uveitis")
        self.assertEqual([pair["a"]["kinds"], pair["b"]["kinds"]], [[], []])
