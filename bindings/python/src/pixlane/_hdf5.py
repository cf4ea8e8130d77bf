"""Reading HDF5's chunks on several threads. h5py reads and inflates for one at a time."""

from __future__ import annotations

import itertools
import math
import os
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DEFLATE, _SHUFFLE = 1, 2
_LEAST_CHUNK_BYTES = 64 << 10  # h5py is faster for smaller ones


class Chunks:
    """A dataset whose chunks are plain or in gzip, in a file that is only read."""

    def __init__(self, dataset: Any, filters: list[int]) -> None:
        self._filters, self._shape, self._dtype = filters, dataset.shape, dataset.dtype
        self._chunk: tuple[int, ...] = dataset.chunks
        self._file = dataset.file.id.get_vfd_handle()
        self._stored: dict[tuple[int, ...], Any] = {}
        dataset.id.chunk_iter(lambda info: self._stored.update({info.chunk_offset: info}))

    @staticmethod
    def of(dataset: Any) -> Chunks | None:
        h5py = sys.modules.get("h5py")
        if not h5py or type(dataset) is not h5py.Dataset or not dataset.chunks:
            return None
        file = dataset.file
        # In such a file the chunks stay where they are, and their addresses count from its start.
        if (file.mode, file.driver, file.swmr_mode, file.userblock_size) != ("r", "sec2", False, 0):
            return None
        if dataset.maxshape[1:] != dataset.shape[1:]:  # for which HDF5 can list chunks under the wrong places
            return None
        if not hasattr(dataset.id, "chunk_iter") or not hasattr(os, "preadv"):
            return None
        settings = dataset.id.get_create_plist()
        filters = [settings.get_filter(i)[0] for i in range(settings.get_nfilters())]
        usual_type = dataset.id.get_type() == h5py.h5t.py_create(dataset.dtype)
        large = math.prod(dataset.chunks) * dataset.dtype.itemsize >= _LEAST_CHUNK_BYTES
        known = filters in ([], [_DEFLATE], [_SHUFFLE, _DEFLATE])
        return Chunks(dataset, filters) if known and usual_type and large else None

    def read(self, key: tuple[int | slice, ...]) -> NDArray[Any] | None:
        """Return `dataset[key]`, or None to leave that to h5py, which also knows fill values and explains failures."""
        key = (*key, *[slice(None)] * (len(self._shape) - len(key)))
        box = [range(n)[k] if isinstance(k, slice) else range(k, k + 1) for k, n in zip(key, self._shape, strict=True)]
        out = np.empty([len(run) for run in box], self._dtype)
        starts = (range(run.start - run.start % n, run.stop, n) for run, n in zip(box, self._chunk, strict=True))
        stored = [self._stored.get(origin) for origin in itertools.product(*starts)]
        if any(chunk is None or chunk.filter_mask for chunk in stored):
            return None
        try:
            if not self._filters and self._lie_end_to_end(box):
                self._read_whole(out.reshape(len(stored), -1), stored)
            else:
                for chunk in stored:
                    self._read_part(out, box, chunk)
        except (OSError, ValueError, zlib.error):
            return None
        return out[tuple(slice(None) if isinstance(k, slice) else 0 for k in key)]

    def _lie_end_to_end(self, box: list[range]) -> bool:
        """Tell whether an array of the box is whole chunks, one after another."""
        sides = list(zip(box, self._chunk, strict=True))
        cut = max((axis for axis, (run, n) in enumerate(sides) if len(run) > n), default=0)
        return all(run.start % n == run.stop % n == 0 for run, n in sides) and math.prod(self._chunk[:cut]) == 1

    def _read_whole(self, rows: NDArray[Any], stored: list[Any]) -> None:
        """Read neighbours in the file together, since after each read a thread waits for its turn in Python."""
        size = rows.strides[0]
        for _, neighbours in itertools.groupby(range(len(stored)), lambda i: stored[i].byte_offset - i * size):
            run = list(neighbours)
            self._read_into(rows[run[0] : run[-1] + 1], stored[run[0]].byte_offset)

    def _read_part(self, out: NDArray[Any], box: list[range], stored: Any) -> None:
        sides = zip(box, stored.chunk_offset, self._chunk, strict=True)
        shared = [range(max(run.start, start), min(run.stop, start + n)) for run, start, n in sides]
        part = out[_counted_from([run.start for run in box], shared)]
        within = _counted_from(stored.chunk_offset, shared)
        if self._filters:
            part[...] = self._inflate(stored)[within]
        else:
            self._copy(part, stored, within)

    def _inflate(self, stored: Any) -> NDArray[Any]:
        packed, size = os.pread(self._file, stored.size, stored.byte_offset), self._dtype.itemsize
        data = np.frombuffer(zlib.decompress(packed, bufsize=math.prod(self._chunk) * size), np.uint8)
        if _SHUFFLE in self._filters:
            data = np.stack(list(data.reshape(size, -1)), axis=1)
        return np.reshape(data.view(self._dtype), self._chunk)

    def _copy(self, part: NDArray[Any], stored: Any, within: tuple[slice, ...]) -> None:
        """Read a plain chunk only from the first sample that is wanted to the last."""
        first, last = np.ravel_multi_index([(run.start, run.stop - 1) for run in within], self._chunk).tolist()
        chunk = np.empty(self._chunk, self._dtype)
        self._read_into(chunk.reshape(-1)[first : last + 1], stored.byte_offset + first * chunk.itemsize)
        part[...] = chunk[within]

    def _read_into(self, samples: NDArray[Any], address: int) -> None:
        if os.preadv(self._file, [samples.data], address) != samples.nbytes:
            raise OSError("the file has been cut short")


def _counted_from(origin: Any, runs: list[range]) -> tuple[slice, ...]:
    return tuple(slice(run.start - start, run.stop - start) for start, run in zip(origin, runs, strict=True))
