"""Writes a tiled u8 pyramid: slide.py PATH SIDE CHANNELS. At level L, a sample is 40 L + (x // 32 + 3 (y // 32)) % 32."""
import functools, sys, zlib
import numpy, tifffile

TILE = 256
path, side, channels = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])


@functools.cache
def tile(level, phase):
    y, x = numpy.mgrid[:TILE, :TILE] // 32
    return zlib.compress(numpy.repeat(40 * level + (phase + x + 3 * y) % 32, channels).astype("u1").tobytes())


sides = [side >> level for level in range(6) if side >> level >= 500]
with tifffile.TiffWriter(path, bigtiff=True, ome=True) as file:
    for level, own in enumerate(sides):
        starts = range(0, own, TILE)
        file.write(
            (tile(level, (x + 3 * y) // 32 % 32) for y in starts for x in starts),
            shape=(own, own, 3) if channels == 3 else (own, own),
            dtype="u1",
            tile=(TILE, TILE),
            compression="zlib",
            photometric="rgb" if channels == 3 else "minisblack",
            **(
                {"subfiletype": 1}
                if level
                else {"subifds": len(sides) - 1, "metadata": {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.25}}
            ),
        )
