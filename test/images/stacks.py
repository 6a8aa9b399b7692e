"""usage: stacks.py FOLDER PAGES...

Writes a file of that many pages in each format that has pages. A page is 16 x 16, and its last pixel is its number.
"""
import io
import struct
import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image


def jpeg_tiff(path, stack, **options):
    def encoded(page):
        Image.fromarray(page).save(file := io.BytesIO(), "JPEG", quality=100)
        return file.getvalue()

    with tifffile.TiffWriter(path, **options) as tiff:
        for page in stack:
            tiff.write(iter([encoded(page)]), shape=page.shape, dtype=page.dtype, compression=8, tile=page.shape)
    # tifffile refuses to name a compression that it cannot do itself.
    with tifffile.TiffFile(path, mode="r+b") as tiff:
        for page in tiff.pages:
            page.tags["Compression"].overwrite(7)


def exr(stack):
    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    header = (attribute("channels", "chlist", b"Y\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0")
              + attribute("compression", "compression", b"\0")
              + attribute("dataWindow", "box2i", struct.pack("<4i", 0, 0, 15, 15))
              + attribute("type", "string", b"scanlineimage")
              + attribute("chunkCount", "int", struct.pack("<i", 16)) + b"\0")
    head = b"v/1\x01" + struct.pack("<i", 0x1002) + header * len(stack) + b"\0"
    rows = [struct.pack("<3i", part, y, 64) + row.astype("<f4").tobytes()
            for part, page in enumerate(stack) for y, row in enumerate(page)]
    table = len(head) + 8 * len(rows) + len(rows[0]) * np.arange(len(rows))
    return head + table.astype("<u8").tobytes() + b"".join(rows)


def dicom(stack):
    def element(group, number, kind, value):
        return struct.pack("<HH2sH", group, number, kind, len(value)) + value

    def item(value):
        return struct.pack("<HHI", 0xFFFE, 0xE000, len(value)) + value

    shorts = [element(0x28, number, b"US", struct.pack("<H", value)) for number, value in [(0x10, 16), (0x11, 16), (0x100, 8)]]
    frames = [item(struct.pack("<II56x", 1, 64) + bytes([129, page[0, 0]]) * 2) for page in stack]
    return b"".join([bytes(128), b"DICM", element(2, 0x10, b"UI", b"1.2.840.10008.1.2.5\0"),
                     element(0x28, 4, b"CS", b"MONOCHROME2 "), element(0x28, 8, b"IS", b"%-6d" % len(stack)), *shorts,
                     struct.pack("<HH4si", 0x7FE0, 0x10, b"OB", -1), item(b""), *frames])


for pages in map(int, sys.argv[2:]):
    path = lambda name: Path(sys.argv[1], f"{pages}-{name}")
    stack = np.arange(pages, dtype=np.uint8).repeat(256).reshape(pages, 16, 16)
    tifffile.imwrite(path("plain.tif"), stack)
    tifffile.imwrite(path("ome.tif"), stack, ome=True, metadata={"axes": "TYX", "Plane": {"DeltaT": list(range(pages))}})
    jpeg_tiff(path("jpeg.tif"), stack)
    jpeg_tiff(path("big-endian-jpeg.tif"), stack, byteorder=">", bigtiff=True)
    path("parts.exr").write_bytes(exr(stack))
    path("runs.dcm").write_bytes(dicom(stack))
    first, *others = [Image.fromarray(page).convert("RGB") for page in stack]
    for name in "a.gif", "a.webp":
        first.save(path(name), save_all=True, append_images=others, lossless=True)
