"""Files as editors and spreadsheets really save them."""

import codecs

from upcard.errors import BadInput

MAX_FILE_BYTES = 1024 * 1024


def decode(raw: bytes, source: str, limit_bytes: int = MAX_FILE_BYTES) -> str:
    """Reads UTF-8 or UTF-16, with or without a BOM, and with any line ending."""
    if len(raw) > limit_bytes:
        raise BadInput(f"{source}: larger than the limit of {limit_bytes // 1024} KiB")
    is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{source}: line {line} is not UTF-8; save the file as UTF-8") from None
    if "\0" in text:
        raise BadInput(f"{source}: holds NUL bytes; save the file as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")
