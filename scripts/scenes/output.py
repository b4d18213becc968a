"""Scenes as files: a folder of pictures with its truth, or a video for Chromium's fake camera."""

import json
from collections.abc import Iterable
from pathlib import Path

import cv2

from .canvas import Array, Scene


def write_set(folder: Path, scenes: Iterable[Scene], extension: str = "png") -> list[Path]:
    """Write 000.png, 001.png, ... and truth.jsonl, which has a line for each."""
    folder.mkdir(parents=True, exist_ok=True)
    files, records = [], []
    for index, (picture, truth) in enumerate(scenes):
        file = folder / f"{index:03}.{extension}"
        options = [cv2.IMWRITE_JPEG_QUALITY, 92] if extension == "jpg" else []
        cv2.imencode(file.suffix, picture, options)[1].tofile(file)
        files.append(file)
        records.append(json.dumps({"file": file.name, **truth}) + "\n")
    (folder / "truth.jsonl").write_text("".join(records))
    return files


def write_y4m(file: Path, pictures: Iterable[Array], frames_per_second: int = 30) -> None:
    """Pictures of one even size, for `--use-file-for-fake-video-capture`, which loops them."""
    with file.open("wb") as video:
        for picture in pictures:
            if video.tell() == 0:
                height, width = picture.shape[:2]
                video.write(
                    f"YUV4MPEG2 W{width} H{height} F{frames_per_second}:1 Ip A1:1 C420jpeg\n".encode()
                )
            video.write(b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
