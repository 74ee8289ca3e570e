"""Answers that carry their proof.

`checker` confirms a certificate, and imports nothing of ours. The other modules write one: `writer` states
the claim, and `flow` or `tree` proves it.
"""

from .writer import Certificate, Uncertified, certify, confirm

__all__ = ["Certificate", "Uncertified", "certify", "confirm"]
