"""Each draw depends only on the seed, the week and its stream, so no draw can disturb another."""

from storyproof.base.rng import splitmix64, stream


def stream_of(system: str, name: str = "") -> int:
    generator = stream(system, name)
    return generator.next() << 32 | generator.next()


def draw(seed: int, source: int, week: int, bound: int) -> int:
    """Draws a number from 0 to `bound` - 1."""
    return splitmix64(splitmix64(seed ^ source) + week) * bound >> 64
