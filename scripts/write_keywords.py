"""Writes the package's _keywords.py, a TypedDict for each kind of call, from the table of options.

The build runs it with the package's folder, once the native module is there.
"""

import json
import sys
from importlib import import_module
from pathlib import Path

HEAD = '''"""The keywords that calls share. The build writes this file from src/options/table.cpp."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from ._inputs import Date, Names, Paths, Span, StrPath
'''

# Each class's command and scopes, and the keywords that the method's own signature spells out.
CLASSES = {
    "ReadOptions": ("ingest", "reading", "input shard"),
    "TrainOptions": ("train", "training", "model until horizon"),
    "ModelChoice": ("predict", "model_choice", ""),
    "PairOptions": ("predict", "model_choice new_terms checking", "new_term description max_requests"),
    "Query": ("predict", "model_choice new_terms query checking", "new_term description term"),
    "ChangeQuery": ("changes", "model_choice query checking", "term"),
    "UpdateOptions": ("update", "reading updating model_choice query checking", "input"),
    "ProfileOptions": ("term", "model_choice query checking", "term"),
    "TrendOptions": ("trends", "trending", ""),
    "ScreenOptions": ("screen", "screening reading training running", "memory device"),
    "FindingOptions": ("findings", "reading running", "memory device"),
    "ExplainOptions": (
        "explain",
        "model_choice new_terms explaining checking",
        "new_term description bridges papers",
    ),
    "BacktestOptions": (
        "backtest",
        "training testing",
        "model until horizon cutoffs step protocol export_split incremental stability",
    ),
}


def main(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    table = json.loads(import_module("_native").keyword_table())
    lines = [HEAD]
    for name, (command, scopes, spelled_out) in CLASSES.items():
        lines.append(f"\nclass {name}(TypedDict, total=False):")
        for keyword, row in table[command].items():
            if row["scope"] in scopes.split() and keyword not in spelled_out.split():
                lines += [f"    {keyword}: {row['type']} | None", f'    """{row["help"]}."""']
        if "new_terms" in scopes:
            lines.append("    new_terms: Mapping[str, str] | Names | None")
    (folder / "_keywords.py").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
