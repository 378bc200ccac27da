"""Names that Windows reserves. A project with one cannot be copied there, so every system refuses them."""

import re

_DEVICE = re.compile(
    r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\..*)?", re.IGNORECASE | re.DOTALL
)


def is_reserved(name: str) -> bool:
    """Windows takes these for devices, whatever their extension, or drops their last character."""
    return bool(_DEVICE.fullmatch(name)) or (name.endswith((".", " ")) and name not in (".", ".."))
