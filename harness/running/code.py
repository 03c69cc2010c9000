"""A hash of the source that a job's function imports."""

import ast
import hashlib
import importlib.util
from collections.abc import Iterator
from functools import cache
from pathlib import Path


@cache
def code_hash(*modules: str) -> str:
    """Covers these modules and all that they import from their own packages. Runs none."""
    packages = {module.partition(".")[0] for module in (*modules, "harness")}
    digests: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in digests and (path := _path(module)):
            digests[module], imported = read_source(path, module)
            waiting += [name for name in imported if name.partition(".")[0] in packages]
    # Packages count when they hold code, so that `from package import module` changes nothing.
    listing = sorted(item for item in digests.items() if item[0] != "harness" and item[1])
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def _path(module: str) -> Path | None:
    package, *inside = module.split(".")
    spec = importlib.util.find_spec(package)
    if spec is None:
        return None
    if not inside:
        return Path(spec.origin) if spec.origin and module != "harness" else None
    for root in spec.submodule_search_locations or ():
        stem = Path(root, *inside)
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file():
                return path
    return None


def read_source(path: Path, module: str) -> tuple[str, tuple[str, ...]]:
    """A hash that ignores comments, docstrings and layout, and the names that may be imports."""
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    return _analyse(path.read_bytes(), package)


@cache
def _analyse(source: bytes, package: str) -> tuple[str, tuple[str, ...]]:
    tree = ast.parse(source)
    imported: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
        imported += _imports(node, package)
    digest = hashlib.sha256(ast.dump(tree).encode()).hexdigest() if tree.body else ""
    return digest, tuple(imported)


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield module
        yield from (f"{module}.{alias.name}" for alias in node.names)
