"""What a ruleset's random player is given, and what it returns."""

from typing import NamedTuple

HUSH = "hush"


class Move(NamedTuple):
    seat: str
    name: str
    body: dict


class Game:
    """Moves need not be legal: refusals are part of the test. Most should be, to get anywhere."""

    def __init__(self, table, rng, secret_word):
        self.table, self.rng, self._secret_word = table, rng, secret_word
        self._count = 0

    def view(self, path):
        """The GM's view of a list."""
        return self.table.items("gm", path)

    def pick(self, items):
        return self.rng.choice(list(items))

    def some(self, items, most):
        items = list(items)
        return self.rng.sample(items, self.rng.randint(0, min(most, len(items))))

    def chance(self, probability):
        return self.rng.random() < probability

    def player(self):
        return self.pick(["ana", "ben"])

    def seat_for(self, owner):
        """Usually the owner, sometimes the GM, and now and then someone who has no right."""
        return self.rng.choices([owner, "gm", self.player()], [15, 4, 1])[0]

    def id(self, prefix):
        self._count += 1
        return f"{prefix}-{self._count}"

    def hush(self, prefix):
        """An id or a text for something that the players must never learn.

        It differs between twin campaigns, so the random player must never reveal it.
        """
        return self.id(f"{HUSH}{self._secret_word}-{prefix}")

    def weighted(self, moves):
        """Call one of `{move function: weight}`."""
        return self.rng.choices(list(moves), list(moves.values()))[0]
