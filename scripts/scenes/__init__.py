"""Pictures with exact truth, for tests and benchmarks.

Symbols come from zint and OpenCV, never from shaderlens. Pictures are 8-bit BGR, sizes are
(width, height), and (0, 0) is the top-left corner of the top-left pixel.

    rng = np.random.default_rng(1)
    picture = clutter(rng, (640, 480))
    modules = barcode_modules("qr_code", "hello")
    corners = paste(picture, modules, upright((320, 240), module_px=4), quiet_modules=4)
    write_set(Path("out"), [(photograph(picture, rng), {"corners": corners.tolist()})])
"""

from .camera import Camera, Pose, random_rotation, upright
from .canvas import Array, Scene, Size, Truth, blank, paste
from .clutter import clutter
from .kinds import KINDS, draw
from .optics import add_noise, defocus, light_unevenly, photograph, shake
from .output import write_set, write_y4m
from .symbols import BARCODE_FORMATS, LINEAR_FORMATS, barcode_modules, marker_modules, random_text

__all__ = [
    "BARCODE_FORMATS",
    "KINDS",
    "LINEAR_FORMATS",
    "Array",
    "Camera",
    "Pose",
    "Scene",
    "Size",
    "Truth",
    "add_noise",
    "barcode_modules",
    "blank",
    "clutter",
    "defocus",
    "draw",
    "light_unevenly",
    "marker_modules",
    "paste",
    "photograph",
    "random_rotation",
    "random_text",
    "shake",
    "upright",
    "write_set",
    "write_y4m",
]
