"""The encoding of bytes that do not declare one."""


def encoding_of(data: bytes) -> str | None:
    """`None` if they are not text."""
    import chardet

    # Left to weigh every encoding that there has been, it takes a short Western file for a DOS or Mac one.
    return chardet.detect(data, max_bytes=len(data) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
