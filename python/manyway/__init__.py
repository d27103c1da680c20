"""Finds structure in multiway, relational and categorical data.

Each method is a function, such as `manyway.tsom(frame, group="team")`, that gives a `Result`.
`manyway.estimators` has them as estimators of scikit-learn.
"""

from manyway.errors import FileError as FileError
from manyway.errors import ManywayWarning as ManywayWarning
from manyway.example_data import example as example
from manyway.methods import *  # noqa: F403
from manyway.methods import __version__ as __version__
from manyway.result import Result as Result
from manyway.result import load as load
