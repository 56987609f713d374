"""PDF: each page from its text layer or, where it has none worth reading, by OCR."""

import ctypes
import itertools
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from knowledge.outline.blocks import Content
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.layout import Page, Progress, Span, lay_out
from knowledge.readers.limits import ENCRYPTED, check_characters, check_pages
from knowledge.readers.pdf_streams import check_streams
from knowledge.readers.ruled_tables import Rule
from knowledge.readers.scans import SCAN_PIXELS, Scans

if TYPE_CHECKING:
    from PIL.Image import Image

Transform = Callable[[float, float], tuple[float, float]]

_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents
_MOST_SEGMENTS = 20_000
_MOST_CHARACTERS = 200_000  # on one page


class _Drawn(NamedTuple):
    rules: list[Rule]
    pictured: float  # the share of the page under pictures
    shapes: int
    has_hidden_text: bool


def read_pdf(data: bytes, progress: Progress, ocr: bool) -> Content:
    check_streams(data)
    scans, pages, characters = Scans(ocr), [], 0
    with _LOCK:
        document = _open(data)
        total = len(document)
    try:
        check_pages(total)
        for index in range(total):
            with _LOCK, closing(document[index]) as page:
                found = _read_page(page, scans)
            laid_out = found if isinstance(found, Page) else scans.read(found, index + 1)
            pages.append(laid_out)
            characters += sum(
                len(line.text) for column in laid_out.columns for line in column if isinstance(line, Span)
            )
            check_characters(characters)
            progress(index + 1, total)
    finally:
        with _LOCK:
            document.close()
    return scans.content(pages)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(ENCRYPTED) from error
        raise


def _read_page(page: pdfium.PdfPage, scans: Scans) -> "Page | Image | None":
    """The page's lines or else its picture, which is not drawn while OCR is off."""
    width, height = page.get_size()
    upright = _upright(page)
    with closing(page.get_textpage()) as text:
        spans = [s for s in _characters(text, upright) if -1 < s.left < width and 0 < s.middle < height]
    drawn = _drawn(page, upright, width * height)
    garbled = sum(
        unicodedata.category(s.text[0]) in ("Co", "Cc", "Cn")
        or "\x80" <= s.text[0] <= "\u024f"
        or s.text[0] == "\ufffd"
        for s in spans
    )
    is_scan = (drawn.pictured > 0.5 and len(spans) < 80) or (
        len(spans) < 20 and (drawn.pictured > 0.1 or drawn.shapes > 50)
    )
    if not is_scan and garbled <= len(spans) * 0.3:
        scans.used |= drawn.has_hidden_text and drawn.pictured > 0.5  # a scanner's own OCR
        return lay_out(spans, drawn.rules, width, height)
    if not scans.enabled:
        return None
    with closing(page.render(scale=SCAN_PIXELS / max(width, height, 1))) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB").copy()
        return picture


def _upright(page: pdfium.PdfPage) -> Transform:
    """From PDF's coordinates to those of the page as it is shown."""
    left, bottom, right, top = page.get_bbox()
    turns: dict[int, Transform] = {
        0: lambda x, y: (x - left, top - y),
        90: lambda x, y: (y - bottom, x - left),
        180: lambda x, y: (right - x, y - bottom),
        270: lambda x, y: (top - y, right - x),
    }
    return turns[page.get_rotation()]


def _characters(text: pdfium.PdfTextPage, upright: Transform) -> Iterator[Span]:
    box, matrix, handle = raw.FS_RECTF(), raw.FS_MATRIX(), text.raw
    count = text.count_chars()
    if count > _MOST_CHARACTERS:
        raise UnreadableFile(f"有一页超过 {_MOST_CHARACTERS // 10_000} 万字的上限。请按正常的纸张大小重新导出。")
    last: Span | None = None
    for index in range(count):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = "-" if code == 2 else chr(code) if code < 0x110000 else "\ufffd"
        if character.isspace():
            if last and last.text[-1] != " " and not raw.FPDFText_IsGenerated(handle, index):
                last.text += " "
            continue
        if last and 0xDC00 <= code <= 0xDFFF and "\ud800" <= last.text[-1] <= "\udbff":
            last.text = (last.text + character).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        is_watermark = min(abs(matrix.a), abs(matrix.b)) > 0.2 * max(abs(matrix.a), abs(matrix.b))
        if is_watermark or not raw.FPDFText_GetLooseCharBox(handle, index, box):
            continue
        (x1, y1), (x2, y2) = upright(box.left, box.top), upright(box.right, box.bottom)
        # Fonts differ in height, but a Chinese character is always as wide as its size.
        size = abs(x2 - x1) if "\u4e00" <= character <= "\u9fff" else abs(y2 - y1) * 0.9
        last = Span(character, min(x1, x2), max(x1, x2), (y1 + y2) / 2, max(size, 0.1))
        yield last


def _drawn(page: pdfium.PdfPage, upright: Transform, area: float) -> _Drawn:
    rules: list[Rule] = []
    pictured, shapes, segments, has_hidden_text = 0.0, 0, 0, False
    for drawing in page.get_objects(max_depth=4):
        if drawing.type == raw.FPDF_PAGEOBJ_TEXT:
            has_hidden_text |= raw.FPDFTextObj_GetTextRenderMode(drawing.raw) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        elif drawing.type == raw.FPDF_PAGEOBJ_IMAGE:
            matrix = _matrix(drawing)
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c) / max(area, 1)
        elif drawing.type == raw.FPDF_PAGEOBJ_PATH and segments < _MOST_SEGMENTS:
            count = raw.FPDFPath_CountSegments(drawing.raw)
            shapes, segments = shapes + count // 12, segments + count
            rules += _rules(drawing, min(count, _MOST_SEGMENTS), upright)
    return _Drawn(rules, pictured, shapes, has_hidden_text)


def _matrix(drawing: pdfium.PdfObject) -> pdfium.PdfMatrix:
    matrix = drawing.get_matrix()
    while (drawing := drawing.container) is not None:
        matrix = matrix.multiply(drawing.get_matrix())
    return matrix


def _rules(path: pdfium.PdfObject, count: int, upright: Transform) -> list[Rule]:
    """The straight pieces of a stroked path, and of a filled one that is as thin as a line."""
    fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path.raw, fill, stroke)
    matrix = _matrix(path)
    figures: list[list[tuple[float, float]]] = [[]]
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            figures.append([])
        figures[-1].append(upright(*matrix.on_point(x.value, y.value)))
    if stroke.value:
        figures = [list(pair) for figure in figures for pair in itertools.pairwise(figure)]
    boxes = [Rule(*map(min, zip(*f, strict=True)), *map(max, zip(*f, strict=True))) for f in figures if len(f) > 1]
    return [box for box in boxes if min(box.right - box.left, box.bottom - box.top) < 3]
