"""Commands in, events out. Nothing here knows HTTP."""
