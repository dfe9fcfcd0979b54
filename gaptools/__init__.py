"""Gap-filling exercises for language learning."""

import os

__version__ = "0.1.0"

# These libraries read their variables on import, so they are set before any module of the package can import one.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
