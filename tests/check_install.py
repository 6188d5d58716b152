"""Checks that an installed `fourfold` serves its pages, styles and PDF from outside the checkout."""

import sys

from benchmarks.serving import WAITRESS, Client, serving

with serving([sys.argv[1], *WAITRESS[1:]], {"wait_seconds": 60}) as server:
    client = Client(server.url)
    results = client.post_form("/dataset/example", example="twelve").path.partition("?")[0]
    expected = {
        "/": b"80.00%",
        "/guide": b"Matthews correlation",
        "/methods": b"Clopper",
        "/static/screen.css": b"--surface",
        "/static/live.js": b"data-live",
        results: b"0.6571",
        f"{results}report.pdf": b"%PDF",
    }
    if failed := [path for path, text in expected.items() if text not in client.fetch(path).body]:
        sys.exit(f"The installed package fails at {failed}:\n{server.log.read_text()}")
print("The installed package serves its pages and a PDF.")
