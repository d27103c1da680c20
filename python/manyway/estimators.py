"""The methods as estimators of scikit-learn.

There is a class for each purpose that a method declares, such as `FmRegressor` and `FmClassifier`.
Its parameters are the method's options. After `fit`, `result_` is the whole `Result`.
"""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from manyway import methods
from manyway.result import Result


class Estimator(BaseEstimator):
    _function: ClassVar[Callable[..., Result]]
    _traits: ClassVar[dict[str, Any]]
    # An estimator must work as it is made, so a size that the method requires gets this default.
    _default_size: ClassVar[int | str] = "1:3"

    def __sklearn_is_fitted__(self) -> bool:
        """A parameter such as `lambda_` would otherwise pass for a fitted attribute."""
        return hasattr(self, "result_")

    def _more_tags(self) -> dict[str, Any]:
        """For scikit-learn before 1.6."""
        return {"allow_nan": self._traits["handles_missing"], "binary_only": self._is_binary()}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._traits["handles_missing"]
        tags.input_tags.sparse = "sparse" in self._traits["forms"]
        if tags.classifier_tags:
            tags.classifier_tags.multi_class = not self._is_binary()
        return tags

    def _is_binary(self) -> bool:
        return isinstance(self, ClassifierMixin) and "two_classes" in self._traits["purposes"]

    def _check_features(self, X: Any) -> Any:
        """Frames go through whole, since text columns may be predictors."""
        if isinstance(X, pd.DataFrame):
            return X.reset_index(drop=True).rename(columns=str)
        takes_sparse = "sparse" in self._traits["forms"]
        return check_array(X, accept_sparse=takes_sparse and "csr", **self._finiteness())

    def _finiteness(self) -> dict[str, Any]:
        names = inspect.signature(check_array).parameters
        name = "ensure_all_finite" if "ensure_all_finite" in names else "force_all_finite"
        return {name: "allow-nan" if self._traits["handles_missing"] else True}

    def _fit(self, X: Any, **fixed: Any) -> None:
        names = list(getattr(X, "columns", []))
        X = self._check_features(X)
        options = {**self.get_params(), **fixed}
        options = {name: options[name] for name in self._traits["options"] if name in options}
        if not hasattr(X, "tocsr") and options.get("columns", "") is None:
            options["columns"] = "*"  # so that none is taken for labels
        try:
            self.result_ = type(self)._function(X, **options)
        except ValueError as error:
            size = f"n_samples={X.shape[0]}, n_features={X.shape[1]}"
            raise ValueError(f"{error} ({size})") from None
        self.n_features_in_ = X.shape[1]
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        self._columns = list(X.columns) if names else None

    def _predictions(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        X = self._check_features(X)
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        if self._columns is None and isinstance(X, pd.DataFrame):
            X = X.set_axis(range(1, X.shape[1] + 1), axis=1)
        elif self._columns is not None and isinstance(X, np.ndarray):
            X = pd.DataFrame(X, columns=self._columns)
        return self.result_.predict(X).tables["predictions"]

    def _check_target(self, y: Any, dtype: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        return column_or_1d(check_array(y, ensure_2d=False, dtype=dtype), warn=True)


class Regressor(RegressorMixin, Estimator):
    def fit(self, X: Any, y: Any) -> "Regressor":
        self._fit(X, target=self._check_target(y, np.float64), task="regression")
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        return self._predictions(X)["prediction"].to_numpy(np.float64)


class Classifier(ClassifierMixin, Estimator):
    def fit(self, X: Any, y: Any) -> "Classifier":
        y = self._check_target(y, None)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) > 2 and self._is_binary():
            raise ValueError("Only binary classification is supported. The target has more classes")
        self._fit(X, target=codes, task="classification")
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        codes = self._predictions(X)["prediction"].to_numpy().astype(int)
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        predictions = self._predictions(X)
        names = [f"probability_{code}" for code in range(len(self.classes_))]
        return predictions[names].to_numpy(np.float64)


class Clusterer(ClusterMixin, Estimator):
    """Clusters are numbered from 0, as is scikit-learn's custom."""

    _default_size = 2

    def fit(self, X: Any, y: Any = None) -> "Clusterer":
        self._fit(X)
        self.labels_ = self.result_.tables["clusters"]["cluster"].to_numpy(np.int64) - 1
        return self

    def predict(self, X: Any) -> NDArray[np.int64]:
        return self._predictions(X)["prediction"].to_numpy().astype(np.int64) - 1


def make_initialiser(
    function: Callable[..., Result], names: list[str], size: int | str
) -> Callable[..., None]:
    """scikit-learn reads an estimator's parameters from this signature."""
    parameters = [
        parameter.replace(default=size) if parameter.default is parameter.empty else parameter
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name in names and parameter.name not in ("target", "task")
    ]
    signature = inspect.Signature(
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD), *parameters]
    )

    def initialise(self: Estimator, **given: Any) -> None:
        arguments = signature.bind(self, **given)
        arguments.apply_defaults()
        for name, value in arguments.kwargs.items():
            setattr(self, name, value)

    initialise.__signature__ = signature  # type: ignore[attr-defined]
    return initialise


def make_estimators() -> dict[str, type[Estimator]]:
    bases = {"regresses": Regressor, "classifies": Classifier, "clusters": Clusterer}
    classes = {}
    for method, traits in methods.TRAITS.items():
        function = getattr(methods, method)
        for base in (bases[purpose] for purpose in traits["purposes"] if purpose in bases):
            name = method.title().replace("_", "") + base.__name__
            members = {
                "__init__": make_initialiser(function, traits["options"], base._default_size),
                "__doc__": function.__doc__,
                "__module__": __name__,
                "_function": staticmethod(function),
                "_traits": traits,
            }
            classes[name] = type(name, (base,), members)
    return classes


ESTIMATORS = make_estimators()
globals().update(ESTIMATORS)
