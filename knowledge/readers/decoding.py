"""Bytes to text, in the encodings that Chinese offices use."""

from charset_normalizer import from_bytes

from knowledge.outline.structure import UnreadableFile

UNSUPPORTED = "不支持这种文件格式。请上传 Word、WPS、PDF、OFD、Excel、CSV、网页、Markdown、纯文本文件或扫描图片。"


def decode(data: bytes) -> str:
    # Forms and tables are full of signs that the default threshold takes for mojibake.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030"], threshold=1.0).best()
    if match is None:
        raise UnreadableFile(f"{UNSUPPORTED}如果这是文本文件，则其编码无法识别，请另存为 UTF-8 编码。")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
