"""Derived rows are compressed with Zstandard, which takes a fifth of zlib's time on snapshots."""

import sys

from msgspec import DecodeError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,  # Or a damaged row could give a wrong state.
}


def compressed(data: bytes) -> bytes:
    return zstd.compress(data, options=_OPTIONS)


def decompressed(data: bytes) -> bytes:
    """Raises `msgspec.DecodeError`, as the decoder that reads the result would."""
    try:
        return zstd.decompress(data)
    except zstd.ZstdError as error:
        raise DecodeError(str(error)) from error
