"""The shape that docs/architecture.md describes."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

import fourfold

ROOT = Path(__file__).parents[1]
TREES = {
    ".".join(path.relative_to(ROOT / "app").with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
    for path in (ROOT / "app").rglob("*.py")
}
# Each may import only those before it. The modules that are not named are shared by all.
LAYERS = ("stats", "reading", "saved", "render", "sections", "results", "exports", "report", "library", "web", "cli")


def imported_by(module):
    """Wherever the import stands: under TYPE_CHECKING and inside a function too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = [*module.split(".")[: -node.level], *(node.module.split(".") if node.module else ())]
            for alias in node.names:
                candidates = ([*package, alias.name], package, [*package, "__init__"])
                yield next(name for name in map(".".join, candidates) if name in TREES)


def test_no_modules_import_one_another():
    # The package's own __init__ has the version, and loads everything else lazily.
    graphlib.TopologicalSorter({module: set(imported_by(module)) - {"__init__"} for module in TREES}).prepare()


def test_imports_point_one_way_between_the_layers():
    rank = {layer: place for place, layer in enumerate(LAYERS)}
    upward = [
        (module, imported)
        for module in TREES
        for imported in imported_by(module)
        if rank.get(imported.split(".")[0], -1) > rank.get(module.split(".")[0], len(LAYERS))
    ]
    assert upward == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_a_report_shows_only_its_documented_members():
    table = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").partition("| Member |")[2]
    documented = {name for row in table.splitlines() if "|" in row for name in re.findall(r"`(\w+)", row.split("|")[1])}
    assert {name for name in dir(fourfold.counts(1, 2, 3, 4)) if not name.startswith("_")} == documented
