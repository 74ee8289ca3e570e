"""The Hypothesis strategies, under the name that users import."""

from .generate.strategies import *  # noqa: F403
