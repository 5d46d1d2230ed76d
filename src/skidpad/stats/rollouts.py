"""Estimates from m rollouts of one task, of which c passed."""

from math import comb


def pass_at_k(m: int, c: int, k: int) -> float | None:
    """The chance that at least one of k rollouts passes. Unknown with fewer than k rollouts."""
    return 1 - comb(m - c, k) / comb(m, k) if 1 <= k <= m else None


def pass_hat_k(m: int, c: int, k: int) -> float | None:
    """The chance that all of k rollouts pass. Unknown with fewer than k rollouts."""
    return comb(c, k) / comb(m, k) if 1 <= k <= m else None
