"""Checks the syntax of every unit of src/ in a build folder, with more flags: FOLDER JOBS FLAG..."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main(folder: str, jobs: str, *flags: str) -> int:
    def check(unit: dict[str, str]) -> int:
        command = [*shlex.split(unit["command"]), "-fsyntax-only", "-w", *flags]
        return subprocess.run(command, cwd=unit["directory"]).returncode

    units = json.loads(Path(folder, "compile_commands.json").read_text())
    with ThreadPoolExecutor(int(jobs)) as pool:
        return any(list(pool.map(check, [unit for unit in units if "/CMakeFiles/forelink_" in unit["file"]])))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
