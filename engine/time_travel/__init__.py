"""Commands that move the head. Unlike rules they read the log, so they work on a whole draft."""

from engine.time_travel.journey import Journey, Travelled
from engine.time_travel.retcon import RETCON
from engine.time_travel.undo import REDO, UNDO

__all__ = ["JOURNEYS", "Journey", "Travelled"]

JOURNEYS = {journey.name: journey for journey in (UNDO, REDO, RETCON)}
