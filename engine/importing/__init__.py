"""A new campaign from a GM's export.

Anyone can make hashes that agree, so an export that verifies is also checked for sense: first its
bookkeeping, and then by a rehearsal of its play.
"""

from engine.importing.importing import LARGEST_EXPORT, import_campaign
from engine.importing.refusals import BAD_EXPORT, PARTIAL_EXPORT

__all__ = ["BAD_EXPORT", "LARGEST_EXPORT", "PARTIAL_EXPORT", "import_campaign"]
