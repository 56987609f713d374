"""Scans and photographs of pages: JPEG, PNG and TIFF."""

import io
from collections.abc import Iterator

from PIL import Image, ImageOps

from knowledge.outline.blocks import Content
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.layout import Progress
from knowledge.readers.limits import check_pages
from knowledge.readers.scans import SCAN_PIXELS, Scans

_MOST_PIXELS = 80_000_000  # A3 at 600 dpi
_TOO_LARGE = f"图片超过 {_MOST_PIXELS // 10_000} 万像素的上限。请缩小后上传。"


def read_images(files: list[bytes], progress: Progress, ocr: bool) -> Content:
    total = sum(_page_count(open_image(data)) for data in files)
    check_pages(total)
    scans, pages = Scans(ocr), []
    for number, frame in enumerate(_frames(files), 1):
        pages += [scans.read(strip, number) for strip in strips(frame)] if ocr else [scans.read(None, number)]
        progress(number, total)
    return scans.content(pages)


def open_image(data: bytes) -> Image.Image:
    try:
        return Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "TIFF", "BMP"))
    except Image.DecompressionBombError as error:
        raise UnreadableFile(_TOO_LARGE) from error


def strips(image: Image.Image) -> list[Image.Image]:
    """The picture at the size that OCR wants. A long screenshot is cut into pages, between its lines."""
    if image.width * image.height > _MOST_PIXELS:
        raise UnreadableFile(_TOO_LARGE)
    image = ImageOps.exif_transpose(image)
    is_long = image.height > image.width * 2.5 and image.width >= 300
    image = image.convert("RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB")
    image.thumbnail((SCAN_PIXELS * 2 // 3, image.height) if is_long else (SCAN_PIXELS, SCAN_PIXELS))
    page = Image.new(
        "RGB",
        (max(image.width, image.height // 20 if not is_long else 0), max(image.height, image.width // 20)),
        "white",
    )
    page.paste(image, mask=image if image.mode == "RGBA" else None)
    if not is_long:
        return [page]
    brightness = page.convert("L").resize((1, page.height), Image.Resampling.BOX).tobytes()
    cuts, step = [0], page.width * 3 // 2
    while page.height - cuts[-1] > step * 1.2:
        cuts.append(max(range(cuts[-1] + step * 3 // 4, cuts[-1] + step), key=brightness.__getitem__))
    return [page.crop((0, top, page.width, end)) for top, end in zip(cuts, [*cuts[1:], page.height], strict=True)]


def _page_count(image: Image.Image) -> int:
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _frames(files: list[bytes]) -> Iterator[Image.Image]:
    for image in map(open_image, files):
        for index in range(_page_count(image)):
            image.seek(index)
            yield image
