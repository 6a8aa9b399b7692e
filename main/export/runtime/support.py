"""The plumbing under main.py: the device, memory, the build and .npy files. PyOpenCL raises on every failed call."""
import functools
import math
import sys
from dataclasses import dataclass

import numpy as np
import pyopencl as cl


@dataclass
class Memory:
    """A buffer or an image on the device, shaped (height, width) or (height, width, channels).

    A volume's slices lie below each other, and its height counts the rows of all.
    """

    handle: cl.MemoryObject
    shape: tuple
    dtype: np.dtype
    slices: int = 1
    sides: tuple = None

    height = property(lambda self: self.shape[0])
    width = property(lambda self: self.shape[1])
    nbytes = property(lambda self: math.prod(self.shape) * np.dtype(self.dtype).itemsize)
    is_image = property(lambda self: isinstance(self.handle, cl.Image))
    region = property(lambda self: self.sides or (self.width, self.height))


def open_device(wanted, usual):
    """A queue on the device with "wanted" in its name. Without that: the usual one, or else a GPU, or else any."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    named = [device for device in devices if (wanted or usual) in device.name]
    gpus = [device for device in devices if device.type & cl.device_type.GPU]
    choice = named if wanted else named or gpus or devices
    if not choice:
        sys.exit(f"There is no OpenCL device named {wanted or usual}")
    return cl.CommandQueue(cl.Context(choice[:1]))


@functools.lru_cache
def build_program(context, text, options):
    try:
        return cl.Program(context, text).build(options, cache_dir=False)  # PyOpenCL's cache takes no bytes.
    except (cl.Error, TypeError) as failure:  # The second comes as PyOpenCL saves the failed source's bytes as text.
        sys.exit(f"The build failed: {failure.__context__ or failure}")  # Its text holds the build log.


def defined_as(value):
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        return "NAN" if math.isnan(value) else "(-INFINITY)" if value < 0 else "INFINITY"
    text = str(int(value)) if value == int(value) else f"{value:.17e}f"
    return f"({text})" if value < 0 else text


def create_kernel(queue, path, name, definitions, options):
    """Definitions go before the source, since drivers split a -D option at its spaces."""
    lines = [f"#define {key} {defined_as(value)}" for key, value in definitions.items()]
    with open(path, "rb") as file:
        text = "\n".join([*lines, f'#line 1 "{path}"', ""]).encode() + file.read()
    program = build_program(queue.context, text, options)
    renamed = f"_cl_{name}"  # PoCL renames a kernel that is called like a built-in function.
    return cl.Kernel(program, renamed if renamed in program.kernel_names.split(";") else name)


def c_div(a, b):
    """Integer division as in C, which rounds towards zero."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def c_mod(a, b):
    return a - c_div(a, b) * b


def c_round(value):
    """Rounds halves away from zero, as C does."""
    fraction, whole = math.modf(value)
    return math.copysign(abs(whole) + (abs(fraction) >= 0.5), value)


def like_c(function, fallback=None):
    """Gives infinity or NaN, as C does, where Python's own function would raise."""

    def call(*operands):
        with np.errstate(all="ignore"):
            try:
                return float(function(*map(float, operands)))
            except (ValueError, OverflowError):
                return float(fallback(*map(float, operands)))

    return call


ceil = like_c(np.ceil)
floor = like_c(np.floor)
divide = like_c(np.divide)
fmin = like_c(np.fmin)
fmax = like_c(np.fmax)
sqrt = like_c(np.sqrt)
exp = like_c(math.exp, np.exp)
log = like_c(math.log, np.log)
sin = like_c(math.sin, np.sin)
cos = like_c(math.cos, np.cos)
pow = like_c(math.pow, np.power)


def c_cast(value, dtype):
    """A float loses digits, and an integer wraps around."""
    if np.issubdtype(dtype, np.floating):
        return like_c(dtype)(value)
    limits = np.iinfo(dtype)
    return (int(value) - limits.min) % 2**limits.bits + limits.min


def require(holds, refusal):
    if not holds:
        sys.exit(refusal)


def round_up(value, multiple):
    return int(math.ceil(value / multiple) * multiple)


def saturate(values, least, most):
    """The nearest whole numbers within the bounds."""
    return np.clip(np.floor(np.nan_to_num(values) + 0.5), least, most)


def gaussian(sigma, radius):
    """2 * radius + 1 floats that sum to 1."""
    weights = np.array([math.exp(-0.5 * (i / sigma) ** 2) for i in range(-radius, radius + 1)])
    return np.array([weights / sum(weights)], np.float32)


def to_planes(array, channels):
    """Puts each channel's samples together. The array keeps its shape."""
    return array.reshape(-1, channels).T.copy().reshape(array.shape)


def from_planes(array, channels):
    return to_planes(array, array.size // channels)


def records(dtype, items):
    """Structs whose padding is zero."""
    array = np.zeros(len(items), dtype)
    array[:] = items
    return array


def create_buffer(queue, shape, dtype):
    """The size is rounded up: a buffer cannot be empty, and a wide vector may reach past the last pixel."""
    size = round_up(max(1, Memory(None, shape, dtype).nbytes), 128)
    return Memory(cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, size), shape, dtype)


def as_volume(memory, slices):
    memory.slices = slices
    return memory


def format_of(order, channel_type):
    return cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, channel_type))


def create_image(queue, shape, dtype, image_format):
    create = getattr(cl, "create_image", cl.Image)  # Newer releases of PyOpenCL have the first.
    return Memory(create(queue.context, cl.mem_flags.READ_WRITE, image_format, (shape[1], shape[0])), shape, dtype)


def write_memory(queue, memory, array):
    if memory.is_image:
        cl.enqueue_copy(queue, memory.handle, array, origin=(0, 0), region=memory.region)
    elif memory.nbytes:
        cl.enqueue_copy(queue, memory.handle, array)
    return memory


def upload_buffer(queue, array):
    return write_memory(queue, create_buffer(queue, array.shape, array.dtype), np.ascontiguousarray(array))


def upload_image(queue, array, image_format):
    return write_memory(queue, create_image(queue, array.shape, array.dtype, image_format), np.ascontiguousarray(array))


def download(queue, memory):
    array = np.empty(memory.shape, memory.dtype)
    if memory.is_image:
        cl.enqueue_copy(queue, array, memory.handle, origin=(0, 0), region=memory.region)
    elif memory.nbytes:
        cl.enqueue_copy(queue, array, memory.handle)
    return array


def copy_to_buffer(queue, source):
    copy = as_volume(create_buffer(queue, source.shape, source.dtype), source.slices)
    if source.is_image:
        cl.enqueue_copy(queue, copy.handle, source.handle, offset=0, origin=(0, 0), region=source.region)
    elif source.nbytes:
        cl.enqueue_copy(queue, copy.handle, source.handle, byte_count=source.nbytes)
    return copy


def copy_to_image(queue, source, image_format):
    copy = create_image(queue, source.shape, source.dtype, image_format)
    place = dict(src_origin=(0, 0), dest_origin=(0, 0)) if source.is_image else dict(offset=0, origin=(0, 0))
    cl.enqueue_copy(queue, copy.handle, source.handle, region=copy.region, **place)
    return copy


def as_image(queue, buffer, image_format, kind):
    """An image of any type, with what a buffer holds."""
    slices = buffer.slices if kind in ("IMAGE3D", "IMAGE2D_ARRAY") else 1
    sides = (buffer.width * buffer.height, 1, 1) if kind == "IMAGE1D" else (buffer.width, buffer.height // slices, slices)
    create = getattr(cl, "create_image", cl.Image)
    shape = sides[: 3 if kind in ("IMAGE3D", "IMAGE2D_ARRAY") else 1 if kind == "IMAGE1D" else 2]
    handle = create(queue.context, cl.mem_flags.READ_WRITE, image_format, shape, is_array=kind.endswith("ARRAY"))
    cl.enqueue_copy(queue, handle, buffer.handle, offset=0, origin=(0, 0), region=sides)
    return Memory(handle, buffer.shape, buffer.dtype, buffer.slices, sides)


def slices_of(queue, volume):
    return [upload_buffer(queue, plane) for plane in np.split(download(queue, volume), volume.slices)]


def joined(queue, slices, is_table):
    """Pictures become a volume, and tables one table with the rows of all."""
    parts = [download(queue, each) for each in slices]
    whole = np.concatenate(parts, axis=int(is_table), dtype=parts[0].dtype)
    return as_volume(upload_buffer(queue, whole), 1 if is_table else len(slices))


def numbered(array, slices):
    """Puts the number of its slice before each row of a joined table."""
    numbers = np.repeat(np.arange(len(slices), dtype=np.uint32), [each.width for each in slices])
    rows = array.view(np.uint8).reshape(len(numbers), math.prod(array.shape[2:]) * array.itemsize)
    return np.hstack([numbers.view(np.uint8).reshape(-1, 4), rows])[np.newaxis]


def fill_memory(queue, memory, pixel):
    write_memory(queue, memory, pixel.tobytes() * (memory.width * memory.height))


def clear_memory(queue, memory):
    if memory.is_image:
        cl.enqueue_fill_image(queue, memory.handle, np.zeros(4, np.uint32), (0, 0), memory.region)
    else:
        cl.enqueue_fill_buffer(queue, memory.handle, np.zeros(128, np.uint8), 0, memory.handle.size)


def is_set(queue, flag):
    """Whether any byte is other than 0."""
    return any(download(queue, flag).tobytes())


def value_at(array, offset, dtype):
    """The offset counts bytes."""
    return np.frombuffer(array.tobytes(), dtype, 1, offset).item()


def pack_records(array, spans, dtype):
    """Keeps only these (offset, size) bytes of each struct, and so drops its padding."""
    rows = array.view(np.uint8).reshape(array.shape[1], math.prod(array.shape[2:]) * array.itemsize)
    packed = np.hstack([rows[:, offset : offset + size] for offset, size in spans])
    return np.frombuffer(packed.tobytes(), np.dtype(dtype))


def load_npy(path, dtype, channels):
    array = np.load(path)
    if array.dtype != dtype or array.ndim < 2 or math.prod(array.shape[2:]) != channels:
        sys.exit(f"{path} must hold rows of pixels of {channels} x {np.dtype(dtype)}")
    return array


def load_volume(queue, path, dtype, channels):
    array = np.load(path)
    if array.dtype != dtype or array.ndim < 3 or math.prod(array.shape[3:]) != channels:
        sys.exit(f"{path} must hold slices of rows of pixels of {channels} x {np.dtype(dtype)}")
    return as_volume(upload_buffer(queue, array.reshape(-1, *array.shape[2:])), len(array))


def save_volume(path, array, slices):
    save_npy(path, array.reshape(slices, -1, *array.shape[1:]))


def save_npy(path, array):
    np.save(path, array)
    print(f"Wrote {path}")
