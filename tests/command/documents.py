"""Writes files of many pages, videos, and photos with metadata: documents.py SET OUT."""

import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, PngImagePlugin
from scenes import barcode_modules

ORIENTATION, FILL_ORDER, T4_OPTIONS, NEW_SUBFILE_TYPE = 274, 266, 292, 254
TEXTS = [
    '=HYPERLINK("x")',
    "00123",
    "two\nlines; =1+1",
    "a\u200fb\u061cc\U000e0041\x1b[2J",
    "https://brand.example/01/09501101530003/10/A1?17=271200&89=new",
]


def qr(text: str, centre_x: int = 100) -> Image.Image:
    modules = barcode_modules("qr_code", text).repeat(4, axis=0).repeat(4, axis=1)
    page = Image.new("L", (301, 200), 255)
    page.paste(Image.fromarray(modules), (centre_x - len(modules) // 2, 100 - len(modules) // 2))
    return page


def save_pages(path: Path, mode: str, **options: object) -> None:
    first, *rest = [qr(f"page {number}").convert(mode) for number in (1, 2, 3)]
    first.save(path, save_all=True, append_images=rest, **options)


def pages(out: Path) -> None:
    for compression in ["group3", "group4", "tiff_ccitt", "packbits"]:
        save_pages(out / f"{compression}.tif", "1", compression=compression)
    save_pages(out / "group3-2d.tif", "1", compression="group3", tiffinfo={T4_OPTIONS: 5, FILL_ORDER: 2})
    save_pages(out / "strips.tif", "1", compression="group4", strip_size=1000, tiffinfo={262: 0})
    for mode in ["L", "LA", "P", "RGB", "CMYK"]:
        save_pages(out / f"{mode}.tif", mode, compression="tiff_lzw")
    save_pages(out / "jpeg.tif", "YCbCr", compression="jpeg")
    save_pages(out / "big.tif", "P", big_tiff=True)
    save_pages(out / "animated.gif", "L")
    save_pages(out / "animated.png", "L")
    save_pages(out / "animated.webp", "RGB", lossless=True)
    save_pages(out / "scans.pdf", "RGB", resolution=300)
    save_pages(out / "faxes.pdf", "1", resolution=300)
    squeezed = [qr(f"page {number}").resize((301, 100)).convert("1") for number in (1, 2, 3)]
    squeezed[0].save(
        out / "98dpi.tif", save_all=True, append_images=squeezed[1:], compression="group3", dpi=(204, 102)
    )
    turned = [qr(f"page {number}").transpose(Image.Transpose.ROTATE_90) for number in (1, 2, 3)]
    turned[0].save(out / "turned.tif", save_all=True, append_images=turned[1:], tiffinfo={ORIENTATION: 6})
    (out / "drawn.pdf").write_bytes(drawn_pdf(3))


def stream(content: bytes, entries: str = "") -> str:
    return f"<</Length {len(content)}{entries}>>stream\n{content.decode('latin-1')}\nendstream"


def drawn_pdf(count: int, store: Callable[[bytes], str] = stream) -> bytes:
    """Modules as rectangles, placed as in `qr` at 300 dpi. Readers rebuild its missing index."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(count))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {count}/Kids[{kids}]>>"]
    for index in range(count):
        ink = np.argwhere(np.asarray(qr(f"page {index + 1}"))[::2, ::2] == 0) if count < 10 else []
        content = ".48 0 0 -.48 0 48 cm " + "".join(f"{x} {y} 1 1 re " for y, x in ink) + "f"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 72.24 48]/Contents {4 + 2 * index} 0 R>>")
        objects.append(store(content.encode()))
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode("latin-1")


def commands(out: Path) -> None:
    """Pages whose drawing commands are damaged, and odd ones that are whole."""
    flate, noise = "/Filter/FlateDecode", np.random.default_rng(1).bytes(400)
    stores: dict[str, Callable[[bytes], str]] = {
        "whole/deflated": lambda c: stream(zlib.compress(c), flate),
        "whole/no-checksum": lambda c: stream(zlib.compress(c)[:-4], flate),
        "whole/extension": lambda c: stream(b"BX 1 newer EX " + c + b" % the end"),
        "overwritten": lambda c: stream(zlib.compress(c)[:20] + noise + zlib.compress(c)[420:], flate),
        "not-deflated": lambda c: stream(noise, flate),
        "noise": lambda c: stream(noise),
        "words": lambda c: stream(b"these are no commands"),
        "operand-lost": lambda c: stream(c.replace(b"1 1 re", b"1 re", 1)),
        "open-string": lambda c: stream(b"(" + c),
        "missing": lambda c: "null",
        "form": lambda c: stream(c) + "\nendobj\n9 0 obj\n" + stream(noise, "/Subtype/Form"),
    }
    (out / "whole").mkdir()
    for name, store in stores.items():
        (out / f"{name}.pdf").write_bytes(drawn_pdf(1, store))


def long(out: Path) -> None:
    (out / "long.pdf").write_bytes(drawn_pdf(10_001))
    save_pages(out / "three.tif", "1", compression="group4")
    (out / "three.pdf").write_bytes(drawn_pdf(3))


def texts(out: Path) -> None:
    for index, text in enumerate(TEXTS):
        qr(text).save(out / f"{index}.png")


def odd(out: Path) -> None:
    noise = np.random.default_rng(1).integers(0, 40, (200, 301), np.uint8)
    photo = Image.fromarray(np.asarray(qr("odd")) // 2 + noise + 40)
    for bits in (10, 12):
        Image.fromarray(np.asarray(photo).astype(np.uint16) << (bits - 8)).save(out / f"{bits}-bit.png")
    photo.convert("RGB").save(out / "baseline.jpg")
    photo.convert("RGB").save(out / "progressive.jpg", progressive=True)
    photo.convert("RGB").save(out / "restarts.jpg", restart_marker_rows=1)


def video(out: Path) -> None:
    """A code that slides for a second, then another."""
    for name, depth in [("420jpeg", np.uint8), ("420p10", np.uint16)]:
        film = f"YUV4MPEG2 W301 H200 F10:1 Ip C{name}\n".encode()
        for frame in range(20):
            luma = qr("first", 70 + 2 * frame) if frame < 10 else qr("second", 250 - frame)
            samples = np.append(np.asarray(luma), [128] * (2 * 151 * 100)).astype(depth)
            film += b"FRAME\n" + (samples * (4 if depth is np.uint16 else 1)).tobytes()
        (out / f"{name}.y4m").write_bytes(film)


def photos(out: Path) -> None:
    """Stored on their side, with thumbnails in EXIF, XMP and Photoshop's block."""
    thumbnail = b"\xff\xd8THUMBNAIL\xff\xd9"

    def directory(entries: list[tuple[int, int, int, int]], following: int) -> bytes:
        fields = b"".join(struct.pack("<HHII", *entry) for entry in entries)
        return struct.pack("<H", len(entries)) + fields + struct.pack("<I", following)

    main = directory([(271, 2, 4, int.from_bytes(b"Cam\0", "little")), (ORIENTATION, 3, 1, 6)], 38)
    exif = (
        b"Exif\0\0II*\0\x08\0\0\0"
        + main
        + directory([(513, 4, 1, 68), (514, 4, 1, len(thumbnail))], 0)
        + thumbnail
    )
    previews = "<xmp:Thumbnails><xmpGImg:image>THUMBNAIL</xmpGImg:image></xmp:Thumbnails>"
    xmp = f'<x tiff:Orientation="6">KEYWORD{previews}</x>'
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    resources = (
        b"Photoshop 3.0\0" + b"8BIM\x04\x0c\0\0\0\0\0\x09THUMBNAIL\0" + b"8BIM\x04\x04\0\0\0\0\0\x07CAPTION\0"
    )
    photoshop = b"\xff\xed" + struct.pack(">H", len(resources) + 2) + resources
    texts = PngImagePlugin.PngInfo()
    texts.add_itxt("XML:com.adobe.xmp", xmp)
    texts.add_text("Title", "CAPTION")
    photo = Image.new("RGB", (40, 30), (200, 30, 30))
    for extension in ("jpg", "png", "webp"):
        metadata = {"exif": exif, "xmp": xmp.encode(), "icc_profile": profile, "dpi": (300, 300)}
        photo.save(out / f"photo.{extension}", **metadata, extra=photoshop, pnginfo=texts)
    save_pages(out / "animated.gif", "L")
    Image.fromarray(np.full((9, 9), 40_000, np.uint16)).save(out / "deep.png")


def inspect(path: Path) -> None:
    """Prints what Pillow finds in a photo."""
    photo = Image.open(path)
    photo.load()
    exif, dpi = photo.getexif(), round(photo.info.get("dpi", [300])[0])
    print(
        photo.size,
        exif[271],
        exif[ORIENTATION],
        len(photo.info["icc_profile"]) > 0,
        dpi,
        photo.info["xmp"].decode(),
    )


if __name__ == "__main__":
    sets = {write.__name__: write for write in (pages, commands, long, texts, odd, video, photos, inspect)}
    sets[sys.argv[1]](Path(sys.argv[2]))
