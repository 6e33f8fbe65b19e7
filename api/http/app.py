"""The composition root: a store, the campaigns in it, and the routes to them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex

from litestar import Litestar

from api.http.call import Services
from api.http.openapi.serving import openapi_json
from api.http.routes import OPERATIONS
from api.http.serving import route, unrouted
from api.settings import Settings
from engine.campaigns import Campaigns
from engine.draft import Chance
from engine.store import Store, open_database


def create_app(settings: Settings | None = None, chance: Chance = token_hex) -> Litestar:
    settings = settings or Settings.from_environment()
    services = Services(Campaigns(Store(open_database(settings.database)), chance), settings)

    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        yield
        await services.campaigns.store.close()

    app = Litestar(
        [*(route(operation, services) for operation in OPERATIONS), openapi_json],
        lifespan=[lifespan],
        exception_handlers={Exception: unrouted},
        openapi_config=None,
        logging_config=None,
    )
    app.state.services = services
    return app
