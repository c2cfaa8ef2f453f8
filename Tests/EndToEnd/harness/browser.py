"""Headless Chromium, driven over its DevTools pipe."""

import itertools
import json
import os

from .workspace import eventually

# Chromium must not look for updates or anything else beyond loopback.
FLAGS = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-pipe",
    "--user-data-dir=chromium",
]


class Browser:
    def __init__(self, app):
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        script = f'exec chromium "$@" 3<&{theirs_in} 4>&{theirs_out}'
        app.spawn("bash", "-c", script, "bash", *FLAGS, pass_fds=(theirs_in, theirs_out))
        os.close(theirs_in)
        os.close(theirs_out)
        self.output, self.input = open(ours_out, "wb", buffering=0), open(ours_in, "rb", buffering=0)
        self.numbers, self.pending, self.events, self.session = itertools.count(1), b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Log", "Network", "Runtime"):
            self.call(f"{domain}.enable")

    def call(self, method, **parameters):
        number = next(self.numbers)
        self.output.write(
            json.dumps({"id": number, "method": method, "params": parameters} | self.session).encode() + b"\0"
        )
        while True:
            while b"\0" not in self.pending:
                received = self.input.read(1 << 20)
                assert received, "Chromium has ended"
                self.pending += received
            text, self.pending = self.pending.split(b"\0", 1)
            message = json.loads(text)
            if message.get("id") == number:
                return message.get("result", {})
            self.events.append(message)

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, expression):
        return (
            self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
            .get("result", {})
            .get("value")
        )

    def open(self, url, width=1280, height=800, scheme="light", scripts=True):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.loading(lambda: self.call("Page.navigate", url=url))

    def loading(self, action):
        loads = len(self.heard("Page.loadEventFired"))
        action()
        eventually(lambda: self.value("1") and len(self.heard("Page.loadEventFired")) > loads)

    def click(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).click()")

    def visible(self, selector):
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter(node => node.checkVisibility())"
        return self.value(shown + ".map(node => node.innerText)")

    def close(self):
        self.output.close()
        self.input.close()
