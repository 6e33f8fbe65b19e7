"""Reading a campaign's log: its commits, its state at any position, and what mentions what."""

from engine.history.history import History

__all__ = ["History"]
