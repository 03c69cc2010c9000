"""Template environments in which whatever is printed stays text, unless it is marked safe."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.reports.sketch import Sketch
from harness.reports.text import html_text, markdown_text, openreview_text, printable


def filled(template: str, /, **values: object) -> bytes:
    if template.endswith(".openreview.j2"):
        environment = _environment(openreview_text)
    else:
        environment = _environment(markdown_text if template.endswith(".md.j2") else html_text)
    return environment.get_template(template).render(values).encode()


def sketch_svg(sketch: Sketch, *, font: str | None = None) -> bytes:
    """A plot as a file of its own."""
    return filled("plot.svg.j2", sketch=sketch, standalone=True, font=font)


@cache
def _environment(clean: Callable[[str], str]) -> Environment:
    def finalize(value: object) -> object:
        if isinstance(value, Markup | int):
            return value
        return clean(value if isinstance(value, str) else str(value))

    environment = Environment(
        loader=PackageLoader("harness.reports"),
        autoescape=clean is html_text,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    environment.filters["code_block"] = _code_block
    return environment


def _code_block(text: str) -> Markup:
    """Markdown reads nothing in indented lines, and no text can end them."""
    return Markup("\n".join(f"    {line}" for line in printable(text).splitlines()))
