"""Programs written against an earlier release import by the old names. They work, with a DeprecationWarning."""

import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from config.moved import MODULES, NAMES


def _place(module: str, name: str) -> tuple[Any, str]:
    """The module or class that holds a released name today, and what it is called there."""
    today = NAMES.get(f"{module}.{name}") or (module in MODULES and f"{MODULES[module]}.{name}")
    if not today or name.startswith("__"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    holder, _, name = today.rpartition(".")
    return resolve_name(holder), name


def forwarding(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that still exists, but has lost some of its names."""

    def forward(name: str) -> Any:
        holder, today = _place(module, name)
        found = getattr(holder, today)
        warnings.warn(f"{module}.{name} is now {holder.__name__}.{today}.", DeprecationWarning, stacklevel=2)
        return found

    return forward


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return dir(self)
        return getattr(*_place(self.__name__, name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:  # a patch must reach the code that runs
            setattr(*_place(self.__name__, name), value)

    def __dir__(self) -> list[str]:
        renamed = (old.rpartition(".") for old in NAMES)
        names = {*dir(import_module(MODULES[self.__name__])), *(name for at, _, name in renamed if at == self.__name__)}
        return sorted(name for name in names if not name.startswith("_"))


class _OldNames(MetaPathFinder, Loader):
    """Last on `sys.meta_path`, so that it is asked only for what no file provides."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MODULES else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        import_module(today := MODULES[module.__name__])
        warnings.warn(f"{module.__name__} is now {today}.", DeprecationWarning, stacklevel=2)


sys.meta_path.append(_OldNames())
