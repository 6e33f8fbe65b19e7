"""The sheets, the web, the rolled moves and the definitions of a cyberpunk PbtA game."""

from typing import Any

from msgspec.structs import replace

from engine.rulesets.pbta.backgrounds import advances_in, backgrounds_in
from engine.rulesets.pbta.basic_moves import READ_A_PERSON, moves_in
from engine.rulesets.pbta.definitions import Advance, Background, Move
from engine.rulesets.pbta.rolling import MoveMade
from engine.rulesets.pbta.state import Options, Pbta
from projections.rulesets.pbta.moves import RolledMove, rolled_move
from projections.rulesets.pbta.sheets import Knot, NpcSheet, Sheet, knot, npc_sheet, sheet
from projections.views import Collection, Journal, Sight, View


def _as_played(move: Move, sight: Sight[Pbta, Options]) -> Move:
    return replace(move, stat=sight.options.read_a_person_stat) if move is READ_A_PERSON else move


VIEWS: tuple[View[Any], ...] = (
    Collection(
        name="characters",
        noun="character",
        doc=Sheet,
        items=lambda sight: sight.state.characters,
        show=sheet,
    ),
    Collection(
        name="npcs", noun="npc", doc=NpcSheet, items=lambda sight: sight.state.npcs, show=npc_sheet
    ),
    Journal(
        name="moves",
        noun="move",
        doc=RolledMove,
        opened_by=MoveMade,
        roll=lambda made: made.roll,
        show=rolled_move,
    ),
    Collection(
        name="web",
        noun="cast member",
        doc=Knot,
        items=lambda sight: sight.state.cast,
        show=knot,
        in_recap=False,
    ),
    Collection(
        name="move-definitions",
        noun="move definition",
        doc=Move,
        items=lambda sight: moves_in(sight.state),
        show=_as_played,
    ),
    Collection(
        name="backgrounds",
        noun="background",
        doc=Background,
        items=lambda sight: backgrounds_in(sight.state),
        show=lambda background, sight: background,
        self_contained=True,
    ),
    Collection(
        name="advances",
        noun="advance",
        doc=Advance,
        items=lambda sight: advances_in(sight.state),
        show=lambda advance, sight: advance,
        self_contained=True,
    ),
)
