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


class Browser(InFolder):
    def test_reading(self):
        page = self.folder / "page.html"
        page.write_bytes((self.analyze("--html", "-", NAME) + READER).encode())
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        shown = harness.run(CHROMIUM, "--headless", *as_root, "--disable-gpu", "--disable-background-networking",
                            "--disable-component-update", "--no-first-run",
                            "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder}/profile",
                            "--dump-dom", page.as_uri())
        seen = json.loads(re.search("<body>(.*)</body>", shown, re.S)[1])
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
