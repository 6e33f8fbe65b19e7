"""How much a state has grown, without encoding all of it."""

import pytest
from msgspec import msgpack

from engine.archive import Archive, unpack
from engine.history.sizes import encoded, growth

OLD = Archive() | {"kept": "x" * 500, "edited": "short", "dropped": "y" * 70}
NEW = OLD.without("dropped") | {"edited": "a good deal longer", "added": "z" * 300}


def test_an_archive_knows_which_items_another_version_does_not_share():
    assert list(NEW.unshared(OLD)) == ["edited", "added"]
    assert dict(OLD.unshared(NEW)) == {"edited": "short", "dropped": "y" * 70}


@pytest.mark.parametrize("old", [OLD, unpack(Archive[str], msgpack.decode(encoded(OLD)))])
def test_an_archive_grows_by_the_difference_of_its_encodings(old):
    assert growth(old, NEW) == len(encoded(NEW)) - len(encoded(old)) == -growth(NEW, old)
