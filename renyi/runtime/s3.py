"""A store on S3 or any compatible endpoint, with boto3's usual credentials and settings."""

import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from renyi.errors import RenyiError

CONNECTIONS = 16
OUTAGE_SECONDS = 120

_REFUSED_KEY = "S3 does not accept these credentials. Check AWS_ACCESS_KEY_ID and its secret, or your AWS profile."
_CURES = {
    "NoSuchBucket": "the bucket does not exist. Create it, or correct its name.",
    "AccessDenied": "access is denied. The credentials must be allowed to list, get, put and delete objects there.",
    "ExpiredToken": "the credentials have expired. Renew them, and run the command again to resume.",
    "InvalidAccessKeyId": _REFUSED_KEY,
    "SignatureDoesNotMatch": _REFUSED_KEY,
}


class Expiry(NamedTuple):
    time: datetime
    caveat: str


class Bucket:
    def __init__(self, address: str) -> None:
        scheme, _, path = address.partition("://")
        self._bucket, _, prefix = path.partition("/")
        if scheme != "s3" or not self._bucket:
            raise RenyiError(f"Cannot use {address}. Give a local path, or s3://BUCKET/KEY.")
        if find_spec("boto3") is None:
            raise RenyiError(f"{address} needs boto3. Install it, or give a local path.")
        self.address = address.rstrip("/")
        self._prefix = f"{prefix.strip('/')}/".lstrip("/")
        self._has_answered = False
        self._call(self._connect)

    def read(self, name: str) -> bytes | None:
        def get() -> bytes | None:
            try:
                return self._client.get_object(**self._at(name))["Body"].read()
            except self._client.exceptions.NoSuchKey:
                return None

        return self._call(get)

    def write(self, name: str, data: bytes) -> None:
        self._call(lambda: self._client.put_object(**self._at(name), Body=data))

    def delete(self, name: str) -> None:
        self._call(lambda: self._client.delete_object(**self._at(name)))

    def names(self, folder: str) -> list[str]:
        return sorted(self.sizes(f"{folder}/"))

    def sizes(self, start: str) -> dict[str, int]:
        """The bytes of each object whose name starts so."""
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=self._prefix + start)
        found = self._call(lambda: [each for page in pages for each in page.get("Contents", [])])
        return {each["Key"].removeprefix(self._prefix): each["Size"] for each in found if each["Key"][-1] != "/"}

    def download(self, name: str, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._call(lambda: self._client.download_file(**self._at(name), Filename=str(path)))

    def link(self, name: str, lifetime: timedelta) -> str:
        seconds = max(round(lifetime.total_seconds()), 1)
        return self._call(lambda: self._client.generate_presigned_url("get_object", self._at(name), ExpiresIn=seconds))

    def expiry(self, lifetime: timedelta) -> Expiry:
        """When a link made now stops working. It dies with the credentials that signed it."""
        asked, credentials = datetime.now(UTC) + lifetime, self._session.get_credentials()
        if not credentials.token:
            return Expiry(asked, "")
        cure = "For longer, sign with an IAM user's key."
        if (end := end_of(credentials)) is None:
            return Expiry(asked, f"They stop sooner if the temporary credentials that signed them do. {cure}")
        if end < asked:
            return Expiry(end.astimezone(UTC), f"That is when the temporary credentials that signed them end. {cure}")
        return Expiry(asked, "")

    def _at(self, name: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + name}

    def _connect(self) -> None:
        import boto3
        from botocore.config import Config

        config = Config(
            signature_version="s3v4",
            max_pool_connections=CONNECTIONS,
            connect_timeout=10,
            retries={"mode": "standard"},
            request_checksum_calculation="when_required",  # not every compatible endpoint has the newer checksums
        )
        self._session = boto3.Session()
        self._client: Any = self._session.client("s3", config=config)
        listing = self._client.list_objects_v2(Bucket=self._bucket, Prefix=self._prefix, MaxKeys=1)
        # Requests follow a bucket to its region, but a link must be signed for it.
        region = listing["ResponseMetadata"]["HTTPHeaders"].get("x-amz-bucket-region")
        if region and region != self._client.meta.region_name:
            self._client = self._session.client("s3", region, config=config)

    def _call[T](self, request: Callable[[], T]) -> T:
        """Waits out an outage, but only of an endpoint that has answered before."""
        from botocore.exceptions import BotoCoreError, ClientError

        deadline, told = time.monotonic() + OUTAGE_SECONDS * self._has_answered, False
        while True:
            try:
                result = request()
            except (BotoCoreError, ClientError, ValueError) as error:
                if not _is_outage(error) or time.monotonic() >= deadline:
                    raise RenyiError(f"Cannot use {self.address}: {self._explain(error)}") from error
                if not told:
                    told = True
                    print(f"S3 is not answering. Trying again for up to {OUTAGE_SECONDS} s.", file=sys.stderr)
                time.sleep(1)
            else:
                self._has_answered = True
                return result

    def _explain(self, error: Exception) -> str:
        from botocore.exceptions import ClientError, NoCredentialsError

        if isinstance(error, NoCredentialsError):
            return "there are no AWS credentials. Run `aws configure`, or set AWS_ACCESS_KEY_ID and its secret."
        if isinstance(error, ClientError) and (cure := _CURES.get(error.response["Error"].get("Code", ""))):
            return cure
        if _is_outage(error) and self._has_answered:
            return f"S3 has stopped answering ({error}). Finished shards are kept: run the command again to resume."
        return f"{error}. Check the address, the network and AWS_ENDPOINT_URL."


def end_of(credentials: object) -> datetime | None:
    """When temporary credentials expire, where botocore knows. It has no public name for that."""
    return getattr(credentials, "_expiry_time", None)


def _is_outage(error: Exception) -> bool:
    from botocore import exceptions

    if isinstance(error, exceptions.ClientError):
        return error.response["ResponseMetadata"].get("HTTPStatusCode", 0) >= 500
    return isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError | exceptions.IncompleteReadError)
