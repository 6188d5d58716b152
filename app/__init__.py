"""Fourfold: a calculator for binary classifiers and diagnostic tests.

>>> import fourfold
>>> fourfold.evaluate([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]).metrics["roc_auc"].value
0.75
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"
__all__ = ["Estimate", "InputError", "Report", "analyze", "counts", "evaluate", "plan", "rates"]
_MODULE_OF = {
    "Estimate": ".stats.estimate",
    "InputError": ".errors",
    "Report": ".report",
    "analyze": ".library",
    "counts": ".library",
    "evaluate": ".library",
    "plan": ".library",
    "rates": ".library",
}

if TYPE_CHECKING:
    from .errors import InputError
    from .library import analyze, counts, evaluate, plan, rates
    from .report import Report
    from .stats.estimate import Estimate
else:

    def __getattr__(name: str) -> Any:
        """NumPy and polars load on first use, so that the command line can prepare for them."""
        if name not in __all__:
            raise AttributeError(f"module 'fourfold' has no attribute {name!r}")
        module = importlib.import_module(_MODULE_OF[name], __name__)
        return getattr(module, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
