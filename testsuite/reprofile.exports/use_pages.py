"""Uses the pages that pages.exp has written, and prints a line "1 NAME" or "0 NAME" for each check.

The arguments are the samples in calls.html: all, and those in first() and in second().
"""

import re
import sys
from collections.abc import Callable

from browser import Browser

TOTAL, FIRST, SECOND = map(int, sys.argv[1:])
NASTY_NAME = "</script><b a=\"x\">'&amp;\\;\u241b[31m\u240afn=(9) \ufffd"
ROW_HEIGHT, TOP_MARGIN = 19, 8


def check(name: str, holds: object) -> None:
    print(int(bool(holds)), name, flush=True)


def names(page: Browser, table: str = "#functions") -> list[str]:
    return page.texts(f"{table} .name span")


def text(page: Browser, selector: str) -> str:
    return " ".join(page.texts(selector))


def share(samples: int) -> Callable[[str], bool]:
    """A test of whether the first percentage in a text is that of so many samples."""
    return lambda text: abs(float(re.findall(r"([\d.]+)%", text)[0]) - 100 * samples / TOTAL) < 0.06


def click_frame(page: Browser, across: float, depth: int) -> str:
    page.click("#canvas", across, TOP_MARGIN + (depth + 0.5) * ROW_HEIGHT)
    return text(page, "#status")


def colour_at(page: Browser, across: float, depth: int) -> list[int]:
    """Read from a copy, because Chromium complains of a canvas that is read often."""
    return list(page.value(f"""{{
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(canvas, -Math.round({across} * canvas.width),
                      -{TOP_MARGIN + depth * ROW_HEIGHT + 9});
        [...pen.getImageData(0, 0, 1, 1).data];
    }}"""))


def descend_to(page: Browser, name: str) -> int:
    """Go down the widest frames by key, and return the depth of that one."""
    page.press("g", "Home")
    for depth in range(1, 20):
        page.press("ArrowDown")
        if text(page, "#status span").split()[0] == name:
            return depth
    raise LookupError(name)


def use_graph(page: Browser) -> None:
    page.open("calls.html")
    check("the page has the total, and says that nothing was lost",
          f"{TOTAL:,} samples" in text(page, "#summary") and "none lost" in text(page, "#summary"))
    check("with stacks, it gives no advice on them", not page.texts("#flat"))
    depth = descend_to(page, "first")
    check("arrow keys lead to a frame and its cost",
          FIRST <= int(re.findall(r"(\d+) samples", text(page, "#status"))[0]) <= TOTAL - SECOND)
    page.press("ArrowRight", "Enter")
    check("Enter zooms", click_frame(page, 0.1, depth).startswith("second"))
    page.press("Escape")
    check("Escape zooms out", click_frame(page, 0.1, depth).startswith("first"))
    check("a click zooms", click_frame(page, 0.9, depth).startswith("first"))
    page.click("#reset")
    check("inlined frames are shown and marked",
          re.match("inside.*inlined", click_frame(page, 0.85, depth + 1), re.S))
    page.press("n")
    check("they can be folded into their hosts", "inside" not in names(page)
          and share(SECOND)(text(page, "#functions tbody tr:nth-child(2)")))
    page.point("#canvas", 0.1, TOP_MARGIN + (depth + 0.5) * ROW_HEIGHT)
    check("pointing at a frame gives its own cost", share(FIRST)(page.texts("#tooltip dd")[1]))
    page.click("label:has(#inverted)")
    check("the inverted view goes from a function to its caller",
          click_frame(page, 0.1, 1).startswith("first") and
          click_frame(page, 0.1, 2).startswith("outer") and share(FIRST)(text(page, "#status")))


def use_search(page: Browser) -> None:
    page.open("calls.html")
    depth = descend_to(page, "first")
    page.press("Home", "/", *"SECON")
    check("a search narrows the table, and gives its share",
          "second" in names(page) and all("secon" in name for name in names(page))
          and abs(float(text(page, "#matched").split("%")[0]) - 25) < 5)
    red, green, *_ = colour_at(page, 0.9, depth)
    check("a search colours what it finds",
          red > green + 50 and colour_at(page, 0.5, depth)[0] < red)
    page.press("Escape", "/", *"/^(first|outer)$/")
    check("a pattern can be searched for, and a stack counts once",
          sorted(names(page)) == ["first", "outer"]
          and 90 < float(text(page, "#matched").split("%")[0]) <= 100)


def use_tables(page: Browser) -> None:
    page.open("calls.html")
    page.press("n")
    check("the table starts with the highest self cost, as opreport --symbols has it",
          names(page)[0] == "first" and share(FIRST)(text(page, "#functions tbody tr")))
    page.press("n", "t", "ArrowDown", "Enter")
    check("keys choose a function, whose callers are shown", names(page, ".callers") == ["second"])
    page.click(".callers tbody tr")
    page.click(".callers tbody tr")
    check("callers lead on to their callees", names(page, ".callees")[:2] == ["first", "second"])
    page.press("s")
    check("the source marks the costliest line, even if that is a call",
          "first(one);" in text(page, ".hottest") and not page.texts("#details .notice"))
    page.click("#functions th:first-child button")
    check("a heading sorts", names(page) == sorted(names(page), key=str.lower))
    page.click("#functions th:first-child button")
    check("and again the other way", names(page) == sorted(names(page), key=str.lower)[::-1])
    page.press("r")
    check("the run's details have its command", "./nested" in text(page, "#facts"))
    page.press("Escape")

    grounds = []
    for scheme in ("dark", "light"):
        page.use_scheme(scheme)
        grounds.append((page.value("getComputedStyle(document.body).color"),
                        colour_at(page, 0.5, 0)))
    check("the page and its graph follow the colour scheme",
          all(dark != light for dark, light in zip(*grounds)))


def use_sources(page: Browser) -> None:
    page.open("edited.html")
    page.press("s")
    check("source that has changed is marked", "has changed" in text(page, "#details .notice"))
    page.open("rebuilt.html")
    page.press("s")
    check("another build gives no source",
          names(page)[0] == "first" and text(page, "#details").startswith("No source"))


def use_choices(page: Browser) -> None:
    page.open("flat.html")
    check("a flat profile is drawn by binary, with advice on stacks",
          "operf --callgraph" in text(page, "#flat") and click_frame(page, 0.1, 2)
          and descend_to(page, "late") == 2)
    page.value("document.getElementById('thread').focus()")
    page.press("ArrowDown")
    check("a thread can be chosen", names(page)[0] == "late" and "odd" not in names(page))
    page.press("Home")
    check("and all threads again", "odd" in names(page))
    page.open("events.html")
    shown = {text(page, "#summary span:first-child")}
    page.value("document.getElementById('event').focus()")
    page.press("ArrowDown")
    shown.add(text(page, "#summary span:first-child"))
    check("an event can be chosen, with its unit",
          all(any(re.fullmatch(form, each) for each in shown)
              for form in (r"[\d.]+ ms cpu-clock", r"\d+ page-faults")))


def use_comparison(page: Browser) -> None:
    page.open("diff.html")
    first = text(page, "#functions tbody tr:first-child")
    check("a comparison leads with the largest change",
          re.match(r"(?s)first.*−(4[5-9]|5[0-4])", first))
    depth = descend_to(page, "first")
    red, _, blue, _ = colour_at(page, 0.4, depth)
    check("what got faster is blue", blue > red + 50)
    page.press("ArrowRight")
    check("what did not change is noise", re.match(r"(?s)second.*noise", text(page, "#status")))


def use_nasty(page: Browser) -> None:
    page.open("nasty.html")
    page.point("#canvas", 0.5, TOP_MARGIN + 2.5 * ROW_HEIGHT)
    check("a function's name stays text", names(page)[0] == NASTY_NAME)
    check("so does a thread's", "<b>\"t\u240a\ufffd;</b>" in page.value("thread.textContent"))
    check("so does a source line", "</script><img src=x" in text(page, ".hottest")
          and page.value("document.querySelectorAll('img, b[a]').length") == 0)


def use_picture(page: Browser) -> None:
    page.open("calls.svg")
    page.value("""[...document.querySelectorAll("svg svg")].forEach(
        box => box.id = box.querySelector("text").textContent)""")
    width = "document.getElementById('second').width.baseVal.valueInSpecifiedUnits"
    before = page.value(width)
    page.click("#second rect")
    zoomed = page.value(width)
    page.press("Escape")
    check("the picture zooms in and out",
          20 < before < 30 and zoomed > 99.9 and abs(page.value(width) - before) < 0.01)


with Browser(1280, 1000) as browser:
    for use in (use_graph, use_search, use_tables, use_sources, use_choices, use_comparison,
                use_nasty, use_picture):
        use(browser)
    print(*browser.complaints, sep="\n", file=sys.stderr)
    check("no page has an error or breaks its policy", not browser.complaints)
    check("no page loads anything else",
          all(re.fullmatch(r"file:.*\.(html|svg)", url) for url in browser.requests))
    browser.open("tampered.html")
    check("the policy stops a script that is not the page's own", "Content Security Policy"
          in str(browser.complaints) and browser.value("document.title") != "broken")
