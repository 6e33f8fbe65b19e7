"""How the server is set up. Workers are separate processes, and read it from the environment."""

import os
from dataclasses import dataclass

from platformdirs import user_data_path

DEFAULT_DATABASE = str(user_data_path("nightledger", appauthor=False) / "nightledger.db")


@dataclass(frozen=True, kw_only=True)
class Settings:
    database: str = DEFAULT_DATABASE
    operator_key: str | None = None

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(
            database=os.environ.get("NIGHTLEDGER_DATABASE") or DEFAULT_DATABASE,
            operator_key=os.environ.get("NIGHTLEDGER_OPERATOR_KEY") or None,
        )
