"""The functions of the tasks, for editors and type checkers. A test holds these to the registry."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypeAlias, TypedDict, Unpack

from numpy.typing import NDArray

from ..clock import Progress
from ..files.text import FilePath
from ..models.fields import Number
from .posing import Reading
from .results import NamedEstimate, NamedOptimum, NamedPath, NamedPosterior, NamedScores

_Numbers: TypeAlias = Sequence[Number] | NDArray[Any]
_Law: TypeAlias = _Numbers | Mapping[Any, Number]
_Size: TypeAlias = int | Sequence[int]
_Sizes: TypeAlias = Sequence[_Size] | Mapping[Any, _Size] | NDArray[Any] | None

class _Run(Reading, total=False):
    time_limit: float | None
    max_solutions: int | None
    progress: Progress | None

class _Exact(_Run, total=False):
    engine: str

class _Path(_Exact, total=False):
    start: Any

class _Search(_Path, total=False):
    certificate: FilePath | None

class _Sum(_Exact, total=False):
    exact: bool
    together: bool

class _Sweeps(_Run, total=False):
    max_sweeps: int
    tolerance: float

class _Plsbm(TypedDict):
    pi: Sequence[_Numbers] | NDArray[Any]
    gamma: _Law
    alpha: NotRequired[Number | None]
    pairs: str
    sizes: NotRequired[_Sizes]

class _Lsbm(TypedDict):
    a: Number
    b: Number
    mu: NotRequired[_Law]
    nu: NotRequired[_Law]
    sizes: NotRequired[_Sizes]

class _PlsbmMap(_Plsbm, _Search): ...
class _PlsbmPosterior(_Plsbm, _Sum): ...
class _LsbmMap(_Lsbm, _Search): ...
class _LsbmPosterior(_Lsbm, _Sum): ...
class _Beliefs(_Lsbm, _Sweeps): ...
class _Spectral(_Lsbm, _Run): ...

def lp(graph: Any, labels: Any = None, *, lam: Number, **options: Unpack[_Exact]) -> NamedScores:
    """Label propagation: the scores (I + 2λL)⁻¹Y, which minimise Eq. 1."""

def lp_printed(graph: Any, labels: Any = None, *, lam: Number, **options: Unpack[_Exact]) -> NamedScores:
    """Eq. 2 as printed: (I + λL)⁻¹Y."""

def harmonic(graph: Any, labels: Any = None, **options: Unpack[_Exact]) -> NamedScores:
    """Each unlabeled node is its neighbours' mean."""

def consistency(graph: Any, labels: Any = None, *, alpha: Number, **options: Unpack[_Exact]) -> NamedScores:
    """Local and global consistency: (1 − α)(I − αS)⁻¹Y."""

def dlp(
    graph: Any, labels: Any = None, *, lam: Number, sizes: _Sizes = None, **options: Unpack[_Search]
) -> NamedOptimum:
    """Discrete label propagation: the least mismatches + unlabeled/2 + 2λ · cut."""

def dlp_path(
    graph: Any, labels: Any = None, *, lam: _Numbers, sizes: _Sizes = None, **options: Unpack[_Path]
) -> NamedPath:
    """`dlp` for every λ from `lam[0]` to `lam[1]`: each breakpoint, and the optima between."""

def bisection(graph: Any, **options: Unpack[_Search]) -> NamedOptimum:
    """The lightest cuts with ⌈n/2⌉ nodes in class 0."""

def plsbm_map(graph: Any, labels: Any = None, **options: Unpack[_PlsbmMap]) -> NamedOptimum:
    """The most probable classes in the partially labeled SBM."""

def plsbm_posterior(graph: Any, labels: Any = None, **options: Unpack[_PlsbmPosterior]) -> NamedPosterior:
    """The evidence of the partially labeled SBM, and each node's class probabilities."""

def lsbm_map(graph: Any, labels: Any = None, **options: Unpack[_LsbmMap]) -> NamedOptimum:
    """The most probable spins in the labeled SBM."""

def lsbm_posterior(graph: Any, labels: Any = None, **options: Unpack[_LsbmPosterior]) -> NamedPosterior:
    """The evidence of the labeled SBM, and each node's spin probabilities."""

def propagate(
    graph: Any,
    labels: Any = None,
    *,
    lam: Number | None = None,
    tolerance: float = ...,
    **options: Unpack[_Run],
) -> NamedEstimate:
    """Label propagation in floats. Without `lam`, cross-validation chooses it."""

def vem(
    graph: Any, labels: Any = None, *, pairs: str = ..., starts: int = ..., **options: Unpack[_Sweeps]
) -> NamedEstimate:
    """Fit the SBM, or with labels the PLSBM, by variational EM."""

def belief_propagation(
    graph: Any, labels: Any = None, *, beta: float = ..., **options: Unpack[_Beliefs]
) -> NamedEstimate:
    """The marginals of the labeled SBM's spins."""

def spectral(
    graph: Any,
    labels: Any = None,
    *,
    trim: Number | None = None,
    centre: float | None = None,
    **options: Unpack[_Spectral],
) -> NamedEstimate:
    """The labeled SBM's spins, from the signs of an eigenvector."""
