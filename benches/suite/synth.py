"""Sound."""

from .markdown import beside_peers
from .programs import bench, by_length, mixed_video, script


def synth() -> str:
    """The synth.

    In the last row, eight voices play while the same GPU scans 1080p. On a software GPU, scanning holds the
    synth up, so its lead grows and notes come that much later.
    """
    native = (
        {
            "job": f"{row['voices']} of {row['patch']}",
            "input": f"{row['samples']} samples",
            "via": "Rust",
        }
        | {"who": "shaderlens", "ms": row["ms"], "note": f"{row['times_real_time']:.0f} times real time"}
        for row in bench("synth", [])
    )
    runs, soak_seconds = by_length((1, 1), (3, 6), (5, 300))
    browser = (
        {**record, "via": f"browser, {backend}"}
        for backend in by_length(["webgl2"], ["webgl2"], ["webgl2", "webgpu"])
        for record in script("synth", backend, runs, soak_seconds, mixed_video())
    )
    return beside_peers([*native, *browser])
