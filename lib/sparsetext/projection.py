"""Random projections that store only a seed (Chapters 7 and 16)."""

from numbers import Integral
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state, gen_batches
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.validation import check_is_fitted, validate_data

from sparsetext._checks import as_sparse, check_at_least, check_choice, check_count
from sparsetext._types import Array, Floats, Indices, Matrix, Sparse
from sparsetext.random_matrices import BLOCK_ENTRIES, KINDS, Blocks, column_keys

_DENSE_WIDTH = 256
# Dense rows need all of the matrix, so up to this size it is kept between calls. It is kept here
# and not in the estimator, so that a pickle stays small.
_MOST_ENTRIES_KEPT = 2**25
_kept: WeakKeyDictionary["RandomProjection", list[tuple[slice, Matrix]]] = WeakKeyDictionary()


class RandomProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Maps each row x to Ax, for a random m×d matrix A with E‖Ax‖² = ‖x‖².

    Only the seed is stored. For sparse input, `transform` regenerates just the columns of A that
    the input uses, and a row's image does not depend, even in its last bit, on the other rows.
    For dense input, the last digits may vary with the batch.

    See Chapters 7 and 16; Achlioptas (2003), "Database-friendly random projections"; Li, Hastie
    and Church (2006), "Very sparse random projections"; Kane and Nelson (2014), "Sparser
    Johnson–Lindenstrauss transforms".

    Parameters
    ----------
    n_components : int
        The reduced dimension m.
    kind : "gaussian", "bernoulli", "achlioptas", "li" or "kane_nelson"
        Gaussian entries are N(0, 1/m). The next three have independent entries, ±√(s/m) with
        probability 1/(2s) each and otherwise 0, with s = 1 (Bernoulli), s = 3 (Achlioptas) or any
        s (Li). A Kane–Nelson column has exactly t non-zeros, ±1/√t, in a random set of t rows.
    s : float, optional
        For "li" only: at least 1, and √d by default.
    random_state : int, Generator or RandomState, optional
        The seed, or where `fit` draws it from.
    t : int, optional
        For "kane_nelson" only: from 1, which is feature hashing, to m. By default 8, or m if that
        is smaller.

    Attributes
    ----------
    n_components_, kind_, s_, t_, seed_
        What determines the matrix. One entry in `s_` is not zero; it is None for a Gaussian
        matrix. `t_` is None except for a Kane–Nelson matrix.

    Examples
    --------
    >>> projection = RandomProjection(4, "bernoulli", random_state=0).fit([[3, 0, 0]])
    >>> abs(projection.transform([[3, 0, 0]]))
    array([[1.5, 1.5, 1.5, 1.5]])
    >>> projection.matrix().shape
    (4, 3)
    >>> sparser = RandomProjection(100, "kane_nelson", t=4).fit([[3, 0, 0]])
    >>> (sparser.matrix() != 0).sum(axis=0)
    array([4, 4, 4])
    """

    # For pickled estimators that do not hold these attributes.
    t: int | None = None
    t_: int | None = None
    kind_: str | None = None

    def __init__(
        self,
        n_components: int,
        kind: str = "gaussian",
        s: float | None = None,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
        *,
        t: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.kind = kind
        self.s = s
        self.random_state = random_state
        self.t = t

    def fit(self, X: Matrix, y: Array | None = None) -> Self:
        """Fix the matrix. Only the width of X matters."""
        check_count("n_components", self.n_components)
        check_choice("kind", self.kind, tuple(KINDS))
        m, kind = int(self.n_components), KINDS[self.kind]
        given = {name: value for name in ("s", "t") if (value := getattr(self, name)) is not None}
        for name in given.keys() - {kind.parameter}:
            owner = next(key for key in KINDS if KINDS[key].parameter == name)
            raise ValueError(f"{name} applies only to kind={owner!r}, not to kind={self.kind!r}.")
        check_at_least("s", given.get("s", 1), 1)
        check_count("t", given.get("t", 1))
        if given.get("t", 1) > m:
            raise ValueError(f"t must be at most n_components, which is {m}, not {self.t}.")
        seed = _draw_seed(self.random_state)
        d = validate_data(self, X, accept_sparse="csr").shape[1]
        self.kind_, self.seed_ = self.kind, seed
        self.s_ = s = kind.sparsity(m, d, next(iter(given.values()), None))
        self.t_ = round(m / s) if s and kind.parameter == "t" else None
        self.n_components_ = self._n_features_out = m
        _kept.pop(self, None)
        return self

    def transform(self, X: Matrix) -> Floats:
        """The dense n×m array X Aᵀ."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self._project_sparse(as_sparse(X)) if sparse.issparse(X) else self._project_dense(X)

    def _project_dense(self, X: Floats) -> Floats:
        (n, d), m = X.shape, self.n_components_
        if self not in _kept and d * m <= _MOST_ENTRIES_KEPT:
            _kept[self] = list(self._blocks(np.arange(d), m))
        projected = np.empty((n, m))
        for components, block in _kept.get(self) or self._blocks(np.arange(d), _DENSE_WIDTH):
            if sparse.issparse(block):
                # SciPy transposes the rows first, which is quick only for a few at a time.
                for rows in gen_batches(n, max(1, BLOCK_ENTRIES // (8 * d))):
                    projected[rows, components] = X[rows] @ block
            else:
                np.matmul(X, block, out=projected[:, components])
        projected *= self._scale()
        return projected

    def _project_sparse(self, X: Sparse) -> Floats:
        n, used = X.shape[0], np.unique(X.indices)
        places = np.searchsorted(used, X.indices).astype(X.indices.dtype)
        X = sparse.csr_array((X.data * self._scale(), places, X.indptr), (n, len(used)))
        projected = np.empty((n, self.n_components_))
        # Blocks split the components, never a row's sum, so they cannot change its rounding.
        for components, block in self._blocks(used, BLOCK_ENTRIES // max(X.shape)):
            if sparse.issparse(block):
                for rows in gen_batches(n, max(1, BLOCK_ENTRIES // block.shape[1])):
                    projected[rows, components] = safe_sparse_dot(X[rows], block, dense_output=True)
            else:
                # The same sums in the same order, but the smaller array stays in the cache.
                X = X.asformat("csc" if n < len(used) else "csr")
                projected[:, components] = X @ block
        return projected

    def matrix(self, columns: ArrayLike | None = None) -> Floats:
        """A as a dense m×d array, or only the columns with the given indices, in their order."""
        check_is_fitted(self)
        d = self.n_features_in_
        chosen = np.arange(d) if columns is None else np.asarray(columns)
        if chosen.ndim != 1 or (chosen.size and chosen.dtype.kind not in "iu"):
            raise ValueError("columns must be a one-dimensional list of integer indices.")
        if chosen.size and not 0 <= chosen.min() <= chosen.max() < d:
            raise ValueError(f"columns must lie between 0 and {d - 1}.")
        transposed = np.empty((len(chosen), self.n_components_))
        for components, block in self._blocks(chosen, BLOCK_ENTRIES // max(len(chosen), 1)):
            transposed[:, components] = block.toarray() if sparse.issparse(block) else block
        transposed *= self._scale()
        return transposed.T

    def _scale(self) -> float:
        return np.sqrt((self.s_ or 1) / self.n_components_)

    def _blocks(self, columns: Indices, width: int) -> Blocks:
        draw = KINDS[self.kind_ or self.kind].blocks
        return draw(column_keys(self.seed_, columns), self.n_components_, self.s_, width)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _draw_seed(source: int | np.random.Generator | np.random.RandomState | None) -> int:
    if isinstance(source, np.random.Generator):
        return int(source.integers(2**63))
    if isinstance(source, Integral):
        check_count("random_state", source, least=0)
        return int(source)
    return int(check_random_state(source).randint(2**63, dtype=np.int64))
