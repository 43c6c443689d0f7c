"""A trace as one HTML file, which needs no kernel and can reach no network."""

import base64
import hashlib
import json

from browserlab.bundling import module, stylesheet
from browserlab.trace.contents import FORMAT, Contents

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width">
<meta name="browserlab-trace-format" content="{format}">
<title>browserlab trace</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<script type="application/json" id="trace">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def as_html(contents: Contents) -> bytes:
    script, style = module("trace-file"), stylesheet("page", "trace")
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    pictures = [base64.b64encode(contents.jpeg(index)).decode() for index in range(len(contents.pictures))]
    # Without a "<", no text can end the element that holds it.
    data = json.dumps(contents.data | {"pictures": pictures}).replace("<", "\\u003c")
    return _PAGE.format(policy=policy, format=FORMAT, style=style, data=data, script=script).encode()


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
