import re
import subprocess
import sys
from pathlib import Path

from support import ROOT


def test_the_examples_of_the_python_page_run():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    assert len(blocks) >= 6
    # They run as a notebook's cells do, in one namespace and not from a file.
    Path("cells").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "-c", "exec(open('cells').read())"], check=True)
