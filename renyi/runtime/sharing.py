"""Expiring links to files, singly and as one zip."""

import io
import secrets
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

from renyi.display import Displayed
from renyi.runtime.s3 import Bucket
from renyi.runtime.store import side_by_side

ARCHIVE = "results.zip"


@dataclass(frozen=True)
class Share(Displayed):
    links: dict[str, str]
    """By file name. The first is a zip of all the others."""
    expires: datetime
    expiry_caveat: str
    left_out: tuple[str, ...]
    """What would have revealed words."""


def share_files(bucket: Bucket, files: dict[str, bytes], left_out: list[str], lifetime: timedelta) -> Share:
    """The links lead to copies, so nothing that is stored later can change what they show."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in files.items():
            zipped.writestr(name, data)
    files, folder = {ARCHIVE: archive.getvalue()} | files, f"shared/{secrets.token_hex(8)}"
    side_by_side(lambda name: bucket.write(f"{folder}/{name}", files[name]), files)
    expiry = bucket.expiry(lifetime)
    return Share({name: bucket.link(f"{folder}/{name}", lifetime) for name in files}, *expiry, tuple(left_out))
