"""A sparse matrix that `scipy.sparse.save_npz` wrote."""

import io
import zipfile
import zlib

import scipy.sparse

from ...errors import InputError
from ...limits import MAX_FILE_BYTES
from .. import objects
from ..listing import Listing
from . import numbered

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError)
_NO_MATRIX = (ValueError, LookupError, TypeError, AttributeError)


def read(data: bytes) -> Listing:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise ValueError(f"a file may hold at most {MAX_FILE_BYTES:,} bytes")
        matrix = scipy.sparse.load_npz(io.BytesIO(data))
        if hasattr(matrix, "check_format"):  # SciPy's compiled loops trust the indices.
            matrix.check_format()
    except (*_DAMAGE, *_NO_MATRIX) as error:
        raise InputError(f"expected a matrix from scipy.sparse.save_npz: {error}") from None
    return objects.of_matrix(matrix, numbered.Names(matrix.shape[0], first=0))
