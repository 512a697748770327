"""What is private stays so: behind the server, and in the files that replace or copy another."""

import json
import os
import pty
import re
import socket
import stat
import subprocess
import unittest
from urllib.parse import urlsplit
from urllib.request import Request

from support import OPENER, PROGRAM, Case

NOBODY = 65534
PILE = "id,title\n" + "".join(f"{k},Paper {k} on soil and rain\n" for k in range(9))


def ask_as_nobody(address, request):
    """Returns the status and the body. A socket belongs to the account that made it."""
    os.seteuid(NOBODY)
    try:
        connection = socket.socket()
    finally:
        os.seteuid(0)
    with connection:
        connection.connect(("127.0.0.1", urlsplit(address).port))
        connection.sendall(f"{request} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        reply = connection.makefile().read()
    return int(reply.split()[1]), reply.partition("\n\n")[2]


class Private(Case):
    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def private_study(self):
        study = self.trained_study()
        self.run_program("mark", study, "Term001", "Term200", "--as", "shortlisted", "--note", "My idea")
        (self.folder / study).chmod(0o600)
        return study

    def start(self, *arguments, **options):
        command = [PROGRAM, *arguments, "--port", "0"]
        server = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return server.stdout.readline().split()[1]

    def review(self):
        known = self.write("known.csv", "id,title\nk,Aspirin for migraine\n")
        files = ("--positives", known, "--unlabeled", self.write("pile.csv", PILE), "--decisions", "done.csv")
        return self.start("screen", *files, "--serve", stderr=subprocess.DEVNULL)


@unittest.skipUnless(os.geteuid() == 0, "only root can act as a second account")
class OtherAccounts(Private):
    def test_another_account_can_neither_read_nor_change_anything(self):
        address = self.serve(self.private_study())
        for request in (
            "GET /",
            "GET /api/marks",
            "GET /api/marks?token=",
            "GET /api/marks?token=" + "0" * 32,
            "GET /api/marks?x=.js",
            "DELETE /api/marks?a=Term001&b=Term200&as=shortlisted",
        ):
            self.assertEqual(ask_as_nobody(address, request)[0], 403, request)
        self.assertEqual(ask_as_nobody(self.review(), "GET /api/screen")[0], 403)
        with OPENER.open(address + "api/marks") as reply:
            self.assertEqual(json.load(reply)[0]["note"], "My idea")

    def test_the_token_in_the_terminal_admits_a_relay(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        address = self.start("serve", self.private_study(), stderr=terminal)
        status, body = ask_as_nobody(address, "GET /api/marks")
        printed = b""
        while not (token := re.search(rb"\?token=\w{32}", printed)):
            printed += os.read(screen, 4096)
        self.assertEqual((status, token[0].decode() in body), (403, False))
        self.assertIn("My idea", ask_as_nobody(address, "GET /api/marks" + token[0].decode())[1])


class Modes(Private):
    def test_a_file_that_replaces_another_keeps_its_mode(self):
        study = self.trained_study()
        for flag, mode in (("--out", 0o600), ("--report", 0o640), ("--out", 0o666)):
            (self.folder / self.write("old", "before")).chmod(mode)
            self.run_program("predict", study, flag, "old")
            self.assertEqual(self.mode("old"), mode)

    def test_decisions_and_their_backup_keep_theirs(self):
        (self.folder / self.write("done.csv", "id,decision\n1,exclude\n")).chmod(0o600)
        address = self.review()
        with OPENER.open(address + "api/screen") as reply:
            key = json.load(reply)["paper"]["key"]
        OPENER.open(Request(f"{address}api/screen/decisions?key={key}&decision=include", b"")).close()
        self.assertEqual((self.mode("done.csv"), self.mode("done.csv.bak")), (0o600, 0o600))

    def test_what_is_made_from_a_private_study_is_private(self):
        study = self.private_study()
        self.run_program("merge", "merged", study)
        upload = self.serve(study) + "api/screen/upload?as=unlabeled&name=pile.csv"
        OPENER.open(Request(upload, PILE.encode(), {"Content-Type": "text/csv"})).close()
        self.assertEqual((self.mode("merged"), self.mode("study.review")), (0o600, 0o700))
