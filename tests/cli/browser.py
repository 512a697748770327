"""Headless Chromium, through as much of WebDriver as the tests need. It can reach only loopback."""

import base64
import json
import re
import shutil
import subprocess
import time
from urllib.request import Request

from support import OPENER

CHROMIUM = shutil.which("chromium") and shutil.which("chromedriver")
ENTER, DOWN = "\ue007", "\ue015"


class Browser:
    def __init__(self, downloads):
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        port = next(
            found[1]
            for line in self.driver.stdout
            if (found := re.search(r"successfully on port (\d+)", line))
        )
        self.base = f"http://127.0.0.1:{port}/session"
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--no-proxy-server",
        ]
        options = {
            "args": [*flags, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            "prefs": {"download.default_directory": str(downloads)},
        }
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.base += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.resize(1200, 900)

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        with OPENER.open(Request(self.base + path, data, method=method)) as reply:
            return json.load(reply)["value"]

    def close(self):
        self.call("", method="DELETE")
        self.driver.terminate()
        self.driver.communicate()

    def open(self, url):
        self.call("/url", {"url": url})

    def run(self, script, *arguments):
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def command(self, name, **parameters):
        self.call("/goog/cdp/execute", {"cmd": name, "params": parameters})

    def resize(self, width, height):
        self.command(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def until(self, check):
        deadline = time.monotonic() + 90
        while not (found := check()):
            assert time.monotonic() < deadline, self.run("return document.body.innerText")
            time.sleep(0.05)
        return found

    def element(self, selector, text=""):
        """Waits for one that has the text."""
        script = "const all = [...document.querySelectorAll(arguments[0])];"
        script += "return all.find((e) => e.textContent.includes(arguments[1]))"
        return "/element/" + next(iter(self.until(lambda: self.run(script, selector, text)).values()))

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector
        )

    def click(self, selector, text=""):
        self.call(self.element(selector, text) + "/click", {})

    def type(self, selector, keys):
        self.call(self.element(selector) + "/value", {"text": keys})

    def errors(self):
        return [entry for entry in self.call("/se/log", {"type": "browser"}) if entry["level"] == "SEVERE"]

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot"))
