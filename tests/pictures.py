"""Pictures drawn for the tests."""

import io
import struct
import zlib

from PIL import Image, ImageDraw


def encoded(image, format="PNG", **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def lighthouse(sky="#bfe3f7", ground="#5d9c59", band="#c8372d"):
    image = Image.new("RGB", (900, 680), sky)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 470, 900, 680), "#3f7fb5")
    draw.ellipse((-100, 530, 1000, 900), ground)
    for step in range(6):
        top, inner, outer = 190 + 65 * step, 48 + 7 * step, 55 + 7 * step
        corners = [(-inner, top), (inner, top), (outer, top + 65), (-outer, top + 65)]
        draw.polygon([(450 + x, y) for x, y in corners], band if step % 2 else "white")
    draw.rectangle((385, 176, 515, 190), "#333")
    draw.rectangle((415, 115, 485, 176), "#ffe27a", "#333", 5)
    draw.polygon([(405, 115), (495, 115), (450, 70)], "#333")
    return image


def blank_png(width, height):
    """A valid one-bit PNG of any size, made without holding its pixels."""

    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    rows = zlib.compress(bytes(1 + (width + 7) // 8) * height)
    header = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )
