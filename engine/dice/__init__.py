"""Committed dice: their keys, their notation and the cup they are thrown from."""
