"""Uses a page in Chromium, as a reader would. Skipped without one."""
import json
import os
import re
import shutil
import sys
import unittest

from samples import NAME, InFolder, harness

READER = """<script type="module">
const visible = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
const ids = (selector) => visible(selector).map((each) => each.id);
const click = (selector, words = "") => visible(selector).find((each) => each.textContent.includes(words))
    .dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
const column = (index) => visible("#loops tbody tr").map((row) => row.cells[index].textContent);
const seen = {title: document.title, start: ids(".view, .card")};
click("#f0-6 .badge");
seen.chosen = [ids(".card"), ids(".inside"), visible(".arrow").map((each) => each.classList[1]).sort()];
document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true}));
seen.next = ids(".card");
click("header a[href='#loops']");
click("#loops th button");
click("#loops th button");
seen.sorted = column(0).map((text) => Number(text.split(":").pop()));
Object.assign(visible("input")[0], {value: "SCALE parallel"}).dispatchEvent(new Event("input"));
seen.filtered = column(1);
click("header a[href='#calls']");
click("#calls text", "smooth");
seen.followed = ids(".view, .pointed");
document.body.textContent = JSON.stringify(seen);
</script>"""

GLANCE = """<script type="module">
const pane = document.querySelector(".listings").getBoundingClientRect();
const isInSight = (box) => box.height && box.top >= pane.top && box.bottom <= pane.bottom;
const badges = [...document.querySelectorAll(".line .badge")].filter((each) => isInSight(each.getBoundingClientRect()));
document.body.textContent = JSON.stringify(badges.map((each) => each.textContent));
</script>"""


class Browser(InFolder):
    def seen_by(self, script, *files):
        page = self.folder / "page.html"
        page.write_bytes((self.analyze("--html", "-", *files) + script).encode())
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        shown = harness.run(CHROMIUM, "--headless", *as_root, "--disable-gpu", "--disable-background-networking",
                            "--disable-component-update", "--no-first-run",
                            "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder}/profile",
                            "--dump-dom", page.as_uri())
        return json.loads(re.search("<body>(.*)</body>", shown, re.S)[1])

    def test_opens_at_the_first_blocked_loop(self):
        (self.folder / "a.c").write_text("void f(int *a) { for (int i = 0; i < 9999; i++) a[i]++; }")
        (self.folder / "b.c").write_text("\n" * 99 + "void g(int *a) { for (int i = 1; i < 99; i++) a[i] = a[i - 1]; }")
        self.assertEqual(self.seen_by(GLANCE, "a.c", "b.c"), ["sequential"])

    def test_reading(self):
        seen = self.seen_by(READER, NAME)
        self.assertTrue(seen.pop("title").endswith("- Heddle"))
        self.assertEqual(seen, {
            "start": ["source", "overview"],
            "chosen": [["loop-0"], ["f0-6", "f0-7"], ["anti", "flow"]],
            "next": ["loop-1"],
            "sorted": [12, 8, 8, 6],
            "filtered": ["scale"],
            "followed": ["source", "f0-4"],
        })


CHROMIUM = shutil.which("chromium")
if not CHROMIUM:
    sys.exit(77)
unittest.main()
