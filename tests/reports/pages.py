"""What a reader makes of a rendered file."""

import io
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from pypdf import PdfReader

from harness.reports.render import render

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, files, name):
        super().__init__()
        self.tags, self.addresses, self.ids, self.text = [], [], [], ""
        source = files[name].decode()
        self.feed(MARKDOWN.render(source) if name.endswith(".md") else source.split("</head>")[1])
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]
        self.ids += [value for name, value in attributes if name == "id"]

    def handle_data(self, data):
        self.text += f" {data}"


class Page(Parsed):
    """A paper's report."""

    def __init__(self, results, name):
        super().__init__(render(results), name)


def pdf_text(content):
    pages = PdfReader(io.BytesIO(content)).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())
