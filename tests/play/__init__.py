"""Random play. A ruleset joins the property tests by adding its `next_move` here."""

from tests.play import netrunning, pbta, shades, softwired

PLAYERS = {
    "softwired": softwired.next_move,
    "shades": shades.next_move,
    "netrunning": netrunning.next_move,
    "pbta": pbta.next_move,
}
