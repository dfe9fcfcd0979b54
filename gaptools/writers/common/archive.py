"""Builds zip archives whose bytes depend only on their content and on SOURCE_DATE_EPOCH."""

import io
import os
import time
import zipfile
from collections.abc import Mapping

from gaptools.errors import UsageError

_FIRST_ZIP_DATE = 315_532_800  # 1980
_LAST_ZIP_DATE = 4_354_819_199  # 2107


def get_source_date() -> int | None:
    """Return SOURCE_DATE_EPOCH in seconds, or None if it is not set."""
    value = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if value and not (value.isdecimal() and int(value) <= _LAST_ZIP_DATE):
        raise UsageError(f"SOURCE_DATE_EPOCH must be a number of seconds since 1970, not {value!r}")
    return int(value) if value else None


def make_zip(files: Mapping[str, str | bytes]) -> bytes:
    """Return a zip archive of `files`, which maps member names to their content."""
    date = time.gmtime(max(get_source_date() or 0, _FIRST_ZIP_DATE))[:6]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, date)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
