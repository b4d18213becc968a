"""What a payload means."""

from .markdown import beside_peers
from .programs import bench, script


def parse() -> str:
    """Parsing payloads.

    One call, in microseconds. In JavaScript ours is awaited, and builds its result as objects. The peers only
    split the text, where ours also checks each field against its standard.
    """
    native = (
        {"job": row["payload"], "input": f"{row['bytes']} bytes", "via": "Rust", "who": "shaderlens"} | row
        for row in bench("parse", [])
    )
    return beside_peers([*native, *script("parse")], "microseconds")
