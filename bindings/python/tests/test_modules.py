"""The package's own shape."""

import ast
import graphlib
from pathlib import Path

import pixlane


def test_no_module_imports_itself_through_others():
    imports = {
        path.stem: {
            node.module or alias.name
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom) and node.level
            for alias in node.names
        }
        for path in Path(pixlane.__file__).parent.glob("*.py")
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("_frame") < order.index("_device")
