"""The modules that a user's agent imports from beside its file."""

import ast
from pathlib import Path


def helpers_of(path: Path) -> list[Path]:
    """Read from the source, so that an import inside a function counts before it has run."""
    files = [path]
    for file in files:  # The list grows as it is read.
        for name in sorted(_imported_by(file)):
            package = path.parent / name
            is_package = (package / "__init__.py").is_file()
            found = sorted(package.rglob("*.py")) if is_package else [package.with_suffix(".py")]
            files += [each for each in found if each.is_file() and each not in files]
    return files[1:]


def _imported_by(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError, OSError):  # Importing it will say what is wrong.
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}
