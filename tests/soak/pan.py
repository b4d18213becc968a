"""A camera that pans there and back over codes and markers, so that tracks keep entering and leaving."""

import argparse
from pathlib import Path

import numpy as np
from scenes import draw, write_y4m

FRAMES = 120

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("video", type=Path)
parser.add_argument("--height", type=int, default=720)
parser.add_argument("--fps", type=int, default=30)
args = parser.parse_args()

width = args.height * 16 // 9 // 2 * 2
shelf, _ = draw("mixed", 1, (2 * width, args.height), 16)
lefts = (width * (1 - np.cos(np.linspace(0, 2 * np.pi, FRAMES, endpoint=False))) / 2).astype(int)
write_y4m(args.video, (shelf[:, left : left + width] for left in lefts), args.fps)
