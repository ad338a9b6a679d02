"""Drives headless Chromium through its DevTools pipe, with a real mouse and keyboard."""

from __future__ import annotations

import base64
import fcntl
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-pings",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37,
             "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    """One tab. `complaints` gathers its errors, and `requests` all that it tried to load."""

    def __init__(self, width: int = 1280, height: int = 800) -> None:
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.complaints: list[str] = []
        self.requests: list[str] = []
        self.loaded = False
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        self._start()
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def _start(self) -> None:
        its_input, self.output = os.pipe()
        self.input, its_output = os.pipe()

        def place_pipes() -> None:
            moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
            for number, end in enumerate(moved, 3):
                os.dup2(end, number)

        self.process = subprocess.Popen(
            ["chromium", *FLAGS, f"--user-data-dir={self.home.name}",
             *(["--no-sandbox"] if os.geteuid() == 0 else [])],
            preexec_fn=place_pipes, close_fds=False,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)

    def __enter__(self) -> Browser:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        os.close(self.input)
        os.close(self.output)
        self.home.cleanup()

    def _receive(self) -> Any:
        while b"\0" not in self.unread:
            more = os.read(self.input, 1 << 20)
            if not more:
                raise RuntimeError("Chromium has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        self.loaded |= method == "Page.loadEventFired"
        if method in ("Runtime.exceptionThrown", "Log.entryAdded"):
            self.complaints.append(json.dumps(message["params"]))
        elif method == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        return message

    def call(self, method: str, **parameters: object) -> Any:
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while (reply := self._receive()).get("id") != self.calls:
            pass
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(f"{request}: {reply}")
        return reply["result"]

    def value(self, expression: str) -> Any:
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                         awaitPromise=True)["result"].get("value")

    def settle(self) -> None:
        """Wait until what has happened so far is drawn."""
        self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def open(self, path: str | Path) -> None:
        self.loaded = False
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.loaded:
            self._receive()
        self.settle()

    def use_scheme(self, scheme: str) -> None:
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.settle()

    def point(self, selector: str, across: float = 0.5, down: float | None = None) -> Any:
        """Move the mouse a fraction across an element, and pixels down it or to its middle."""
        box = self.value(f"document.querySelector({json.dumps(selector)})"
                         ".getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + across * box["width"],
                 "y": box["y"] + (box["height"] / 2 if down is None else down)}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector: str, across: float = 0.5, down: float | None = None) -> None:
        place = self.point(selector, across, down)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            text = "\r" if key == "Enter" else "" if key in KEY_CODES else key
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))
        self.settle()

    def texts(self, selector: str) -> list[str]:
        """Of the matching elements that are shown."""
        return list(self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter(each => each.checkVisibility())"
            ".map(each => each.innerText ?? each.textContent)"))

    def screenshot(self, path: str | Path) -> None:
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
