"""Anything that slices like an array of images, a block at a time."""

from __future__ import annotations

import collections
import itertools
import math
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _images
from ._errors import InvalidError, MismatchError
from ._frame import Frame
from ._hdf5 import Chunks
from ._images import Layout
from ._samples import FLOAT32
from ._slices import Rectangle

_Made = TypeVar("_Made")

_BLOCK_BYTES = 6 << 20
"""Enough to repay the calls of Python and of a file's reader, and little enough to stay in the cache."""
_MOST_BYTES = 256 << 20
"""What the blocks in flight may hold together, unless one image is larger."""


class Sliceable(Protocol):
    """What h5py, Zarr, Dask and the like have in common with NumPy."""

    @property
    def shape(self) -> Any: ...
    @property
    def dtype(self) -> Any: ...
    def __getitem__(self, index: Any, /) -> Any: ...


Images = Frame | ArrayLike | Sliceable | Iterable[Frame | ArrayLike]


class Block(NamedTuple):
    """Images that follow one another along the last of a stack's own axes."""

    outer: tuple[int, ...]
    run: range

    @property
    def key(self) -> tuple[int | slice, ...]:
        return (*self.outer, slice(self.run.start, self.run.stop))


class Stack:
    """Images of one shape and type. One image alone is a stack with no axes of its own."""

    layout: Layout | None = None
    white_level: float = 0
    frame: Frame | None = None
    """The frame that the one image is a copy of, if it is."""

    def __init__(self, source: Any, axes: int) -> None:
        self.source = source
        self.dtype: np.dtype[Any] = np.dtype(source.dtype)
        self.lock: AbstractContextManager[Any] = nullcontext() if isinstance(source, np.ndarray) else threading.Lock()
        self._chunks = Chunks.of(source)
        self.axes: tuple[int, ...] = tuple(source.shape[:axes])
        self.image_shape: tuple[int, ...] = tuple(source.shape[axes:])

    @staticmethod
    def of(images: Images, layout: Layout | None, what: str, white_level: float = 0) -> Stack:
        """Tell the stack's axes from an image's. The last is for colour if it could be, unless the layout is grey."""

        def download(frame: Frame) -> NDArray[Any]:
            nonlocal layout, white_level
            layout = cast(Layout, frame._format.layout)
            white_level = white_level or (frame.white_level if math.isfinite(frame.white_level) else 0)
            return frame.download()

        source = _sliceable(images, what, download)
        shape = tuple(source.shape)
        colour = len(shape) > 2 and shape[-1] in ((1,) if layout == "gray" else (1, 3, 4))
        stack = Stack(source, max(0, len(shape) - (3 if colour else 2)))
        _images.View(0, stack.image_shape, None, FLOAT32).format(layout)
        if stack.dtype.kind not in "buif":
            raise InvalidError(f"the samples of {what} are {stack.dtype}, and must be real numbers")
        stack.layout, stack.white_level = layout, white_level
        stack.frame = images if isinstance(images, Frame) else None
        return stack

    def room(self, length: int) -> int:
        """Return how many blocks of a length may be in flight, each as it is read, as floats, and as results."""
        return _MOST_BYTES // (length * math.prod(self.image_shape) * (self.dtype.itemsize + 8))

    def run_length(self, *others: Stack) -> int:
        """Choose the images in a block. Whole chunks of files, where they fit in memory, are decoded only once."""
        chunk = math.lcm(*(stack._chunk_length() for stack in (self, *others)))
        length = max(1, _BLOCK_BYTES // (chunk * math.prod(self.image_shape) * self.dtype.itemsize)) * chunk
        return max(1, min(length, self.room(1)))

    def _chunk_length(self) -> int:
        chunks = getattr(self.source, "shards", None) or getattr(self.source, "chunks", None)
        length = chunks[len(self.axes) - 1] if self.axes and isinstance(chunks, tuple) else 1
        return max(1, length[0] if isinstance(length, tuple) else length)  # Dask lists the length of each

    def blocks(self, length: int, run: range | None = None) -> Iterator[Block]:
        """Cut the stack, or a run of its images, at the multiples of a length."""
        run = range(self.axes[-1] if self.axes else 1) if run is None else run
        for outer in itertools.product(*map(range, self.axes[:-1])):
            for start in range(run.start - run.start % length, run.stop, length):
                yield Block(outer, range(max(start, run.start), min(start + length, run.stop)))

    def read(self, block: Block, region: Rectangle | None = None) -> NDArray[Any]:
        index = (*(block.key if self.axes else ()), *(region.slices if region else ()))
        images = self._chunks.read(index) if self._chunks else None
        if images is None:
            with self.lock:
                images = _images.plain(self.source[index or ...])
        return images if self.axes else images[None]

    def write(self, block: Block, images: NDArray[Any]) -> None:
        with self.lock:
            self.source[block.key if self.axes else ...] = images if self.axes else images[0]

    def view(self, block: Block) -> NDArray[Any] | None:
        """Return the memory that `write` would copy to, if the library can write there itself."""
        if not isinstance(self.source, np.ndarray):
            return None
        images = self.read(block)
        return images if _images.is_stack(images) else None

    def images(self, run: range | None = None) -> Iterator[NDArray[Any]]:
        """Yield each image, while other threads read the next ones."""
        length = self.run_length()
        useful = 0 if isinstance(self.source, np.ndarray) else cores() if self._chunks else 1
        for images in in_order(self.read, self.blocks(length, run), min(useful, self.room(length) // 2)):
            yield from images


class _Listed:
    """A list of arrays as one array, which is never put together whole."""

    def __init__(self, parts: list[Any], what: str) -> None:
        self._parts = parts
        self.shape = (len(parts), *parts[0].shape)
        self.dtype = np.result_type(*{np.dtype(part.dtype) for part in parts})
        for number, part in enumerate(parts):
            if tuple(part.shape) != self.shape[1:]:
                raise MismatchError(f"item {number} of {what} has the shape {part.shape}, and item 0 {self.shape[1:]}")

    def __getitem__(self, index: Any) -> NDArray[Any]:
        chosen, *within = (slice(None),) if index is ... else index
        parts = self._parts[chosen] if isinstance(chosen, slice) else [self._parts[chosen]]
        arrays = np.array([_images.plain(part[tuple(within) or ...]) for part in parts], self.dtype)
        return arrays if isinstance(chosen, slice) else arrays[0]


def _sliceable(source: Any, what: str, download: Callable[[Frame], NDArray[Any]]) -> Any:
    if isinstance(source, Frame):
        return download(source)
    if isinstance(source, Mapping):
        raise TypeError(f"an array is expected for {what}, not a {type(source).__name__}: choose one of its datasets")
    if isinstance(source, Iterator):
        # Its length must be known, and it may fill one array again and again.
        source = [download(part) if isinstance(part, Frame) else _images.plain(part).copy() for part in source]
    if isinstance(source, list | tuple):
        if not source:
            raise InvalidError(f"there is no image in {what}: give at least one")
        if len(getattr(source[0], "shape", ())) >= 2:
            return _Listed([_sliceable(part, what, download) for part in source], what)
    elif all(hasattr(source, name) for name in ("shape", "dtype", "__getitem__")) and not _images.in_memory(source):
        return source
    return _images.plain(source)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(work: Callable[[Any], _Made], items: Iterable[Any], threads: int) -> Generator[_Made, None, None]:
    """Is `map`, but other threads work on the next few items. None of them outlives the generator."""
    items = iter(items)
    first = list(itertools.islice(items, 2))
    items = itertools.chain(first, items)
    if threads == 0 or len(first) < 2:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads, "pixlane")
    pending: collections.deque[Future[_Made]] = collections.deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
