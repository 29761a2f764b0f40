"""Turns an image file's bytes into the upright RGB picture that a reader would see."""

import io
import threading
import warnings
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageFile, ImageOps, PngImagePlugin, UnidentifiedImageError

from wiki_assist.errors import ImageError

MAX_BYTES = 100 * 2**20
MAX_PIXELS = 120_000_000
LONGEST_SIDE = 1024
# Pillow can also hand EPS to Ghostscript, which must never see an upload.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF")
EXTENSIONS = frozenset(".jpg .jpeg .jfif .png .webp .gif .tif .tiff .bmp .avif .heic .heif".split())
# A huge picture takes a gigabyte to decode, so those take turns.
_HUGE_PIXELS, _HUGE_TURN = 20_000_000, threading.Lock()
_TOO_MANY_PIXELS = (
    f"The image has more than {MAX_PIXELS // 10**6} megapixels. Scale it down and try again."
)

_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"

pillow_heif.register_heif_opener(thumbnails=False)
ImageFile.LOAD_TRUNCATED_IMAGES = True  # viewers show a photo that has no end marker
# Photo editors leave megabytes of history in one chunk. The limit on all chunks together stays.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
# Set once, since `catch_warnings` is not safe in threads. MAX_PIXELS replaces the first warning,
# and the second is about odd EXIF tags.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")


def read_image_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise ImageError(f"There is no image file at {path}.")
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise ImageError(f"Could not read the image {path}: {error}") from error


def decode_image(data: bytes) -> Image.Image:
    """Decode the first frame, turned by its EXIF orientation, on white, at most 1024 px a side."""
    _check_size(len(data))
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        with _HUGE_TURN if image.width * image.height > _HUGE_PIXELS else nullcontext():
            if _stops_early(image, data):
                raise EOFError("its last part is missing")
            _turn_upright(image)
            picture = _on_white(_eight_bit(image))
            picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    except Image.DecompressionBombError as error:
        raise ImageError(_TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        if b"<svg" in data[:4096].lower():
            raise ImageError("SVG files cannot be read here. Export it as a PNG.") from error
        raise ImageError(
            "This file is not an image that can be read. "
            "Use JPEG, PNG, WebP, GIF, TIFF, AVIF or HEIC."
        ) from error
    except Exception as error:  # Pillow's decoders raise errors of every type
        raise ImageError(f"The image is damaged or cut short ({error}).") from error
    return picture


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ImageError(f"The image file is over {MAX_BYTES // 2**20} MB. Use a smaller copy.")


def _stops_early(image: Image.Image, data: bytes) -> bool:
    """Tell a broken download, whose last rows the decoder left blank, from a missing end mark."""
    if image.format == "PNG":
        has_end = b"IEND" in data
    else:
        has_end = image.format != "JPEG" or data.rfind(_JPEG_END) > data.rfind(_JPEG_SCAN)
    if has_end:
        return False
    last_row = image.crop((0, image.height - 1, image.width, image.height))
    return set(last_row.tobytes()) in ({0}, {128})


def _turn_upright(image: Image.Image) -> None:
    # Pillow writes the other tags back after turning, and fails on one of the wrong type.
    exif = image.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:
        del exif[tag]
    ImageOps.exif_transpose(image, in_place=True)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep grey images, which `convert` would clip to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    peak = float(values.max())
    if image.mode.startswith("I;16"):
        white = 65535.0
    else:
        white = next((level for level in (1.0, 255.0, 65535.0) if peak <= level), peak)
    return Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))


def _on_white(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB")
    layer = image.convert("RGBA")
    picture = Image.new("RGB", image.size, "white")
    picture.paste(layer, mask=layer)
    return picture
