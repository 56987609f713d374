"""OFD (GB/T 33190), the format of electronic official documents."""

import posixpath
import re
from typing import TYPE_CHECKING

import ofdkit

from knowledge.outline.blocks import Content
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.archives import Archive, Element
from knowledge.readers.layout import Progress, Span, lay_out
from knowledge.readers.limits import ENCRYPTED, check_characters, check_pages
from knowledge.readers.ruled_tables import Rule
from knowledge.readers.scans import Scans

if TYPE_CHECKING:
    from PIL.Image import Image

_POINTS = 72 / 25.4  # in a millimetre


def read_ofd(data: bytes, archive: Archive, progress: Progress, ocr: bool) -> Content:
    if "Encryptions.xml" in archive:
        raise UnreadableFile(ENCRYPTED)
    scans, pages, characters = Scans(ocr), [], 0
    try:
        with ofdkit.open(data) as document:
            check_pages(len(document.pages))
            for number, page in enumerate(document.pages, 1):
                root = archive.tree(page.location or "")
                spans = [_span(run) for run in page.runs if run.text.strip()]
                length = sum(len(span.text) for span in spans)
                characters += length
                check_characters(characters)
                pictures = [] if root is None else list(root.iter("ImageObject"))
                if length < 20 and pictures:
                    pages.append(scans.read(_largest(pictures, archive) if ocr else None, number))
                else:
                    rules = [] if root is None else [_boundary(path) for path in root.iter("PathObject")]
                    pages.append(lay_out(spans, rules, page.width * _POINTS or 1, page.height * _POINTS or 1))
                progress(number, len(document.pages))
    except ofdkit.OFDLimitError as error:
        raise UnreadableFile(
            "文件的某一部分解压后超过 64 MB 的上限，或组成部分过多。请拆分或转为 PDF 后上传。"
        ) from error
    return scans.content(pages)


def _span(run: ofdkit.TextRun) -> Span:
    size = max(run.size * _POINTS, 0.1)
    return Span(run.text, run.x * _POINTS, (run.x + run.width) * _POINTS, run.y * _POINTS - size * 0.35, size)


def _boundary(drawing: Element) -> Rule:
    numbers = [float(value) * _POINTS for value in re.findall(r"-?[0-9]+\.?[0-9]*", drawing.get("Boundary", ""))]
    left, top, width, height = [*numbers, 0, 0, 0, 0][:4]
    return Rule(left, top, left + width, top + height)


def _largest(pictures: list[Element], archive: Archive) -> "Image | None":
    from knowledge.readers.images import open_image, strips

    boxes = {picture.get("ResourceID"): _boundary(picture) for picture in pictures}
    wanted = max(boxes, key=lambda key: (boxes[key].right - boxes[key].left) * (boxes[key].bottom - boxes[key].top))
    for resources in (archive.tree(name) for name in archive.names if re.search(r"res[^/]*\.xml$", name)):
        for media in [] if resources is None else resources.iter("MultiMedia"):
            name = "/" + posixpath.basename(media.findtext("MediaFile") or "").lower()
            entry = (
                next((entry for entry in archive.names if entry.endswith(name)), "")
                if media.get("ID") == wanted
                else ""
            )
            if entry.endswith((".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp")):
                return strips(open_image(archive.read(entry)))[0]
    return None
