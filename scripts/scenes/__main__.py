"""Draw seeded pictures into a folder, with one line of truth.jsonl for each."""

import argparse
from pathlib import Path

import cv2

from . import KINDS, Size, draw, write_set, write_y4m


def size(text: str) -> Size:
    width, height = text.split("x")
    return int(width), int(height)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scenes", description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1, help="pictures to draw")
    parser.add_argument("--size", type=size, default=(1920, 1080), metavar="WxH")
    parser.add_argument("--objects", type=int, help="codes, markers or lines in each picture")
    parser.add_argument("--family", default="apriltag_36h11", help="the markers' family")
    parser.add_argument("--extension", default="jpg", choices=["jpg", "png", "bmp"])
    parser.add_argument("--y4m", action="store_true", help="also write the pictures as camera.y4m")
    args = parser.parse_args()

    scenes = (
        draw(args.kind, [args.seed, index], args.size, args.objects, args.family)
        for index in range(args.count)
    )
    files = write_set(args.out, scenes, args.extension)
    if args.y4m:
        pictures = (cv2.imread(str(file)) for file in files)
        write_y4m(args.out / "camera.y4m", (picture for picture in pictures if picture is not None))


main()
