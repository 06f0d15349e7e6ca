"""Name the extra to install when an optional dependency is missing."""

from importlib.util import find_spec

from deixis.errors import UsageError

_MODULES = {
    "train": ("torch", "accelerate", "safetensors", "tokenizers", "rapidfuzz", "matplotlib", "jinja2"),
    "cluster": ("dask", "distributed"),
}


def require_extra(extra: str) -> None:
    for module in _MODULES[extra]:
        if find_spec(module) is None:
            raise UsageError(
                f"this needs {module}, which comes with the extra deixis[{extra}]. "
                f'In a clone of deixis, run: pip install ".[{extra}]"'
            )
