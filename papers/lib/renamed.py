"""Keep released import paths working after a rename, with a `DeprecationWarning`.

When a module moves, or a name in the public Python API changes, add a row to `RENAMED`.
"""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Old name: new name. Each is `module`, `module:attribute` or `module:Class.attribute`.
RENAMED = {
    "accounts.adapter": "accounts.identity.adapter",
    "accounts.admin.base": "accounts.lib.admin",
    "accounts.admin.digests": "accounts.digests.admin",
    "accounts.admin.dismissals": "accounts.recommending.admin",
    "accounts.admin.library": "accounts.library.admin",
    "accounts.admin.profile": "accounts.identity.admin",
    "accounts.admin.watches": "accounts.watching.admin",
    "accounts.api.auth": "accounts.identity.api_auth",
    "accounts.api.caller": "accounts.lib.api",
    "accounts.api.digests": "accounts.digests.api",
    "accounts.api.for_you": "accounts.recommending.api",
    "accounts.api.library": "accounts.library.api",
    "accounts.api.profile": "accounts.profile.api",
    "accounts.api.reading": "accounts.watching.api.reading",
    "accounts.api.watches": "accounts.watching.api.watches",
    "accounts.detour": "accounts.identity.pending_actions",
    "accounts.digests.delivery": "accounts.mail.smtp",
    "accounts.digests.mail": "accounts.mail.message",
    "accounts.export": "accounts.profile.export",
    "accounts.forms.credentials": "accounts.identity.forms.credentials",
    "accounts.forms.digests": "accounts.digests.forms",
    "accounts.forms.entrance": "accounts.identity.forms.sign_in",
    "accounts.forms.library": "accounts.library.forms",
    "accounts.forms.profile": "accounts.profile.forms",
    "accounts.library.buttons": "accounts.templatetags.library",
    "accounts.recommending.ordering": "accounts.recommending.ranking",
    "accounts.tasks.digests": "accounts.digests.tasks",
    "accounts.tasks.library": "accounts.library.tasks",
    "accounts.tokens": "accounts.identity.tokens",
    "accounts.users": "accounts.identity.users",
    "accounts.views.digests": "accounts.digests.views",
    "accounts.views.fields": "accounts.watching.views.fields",
    "accounts.views.for_you": "accounts.recommending.views",
    "accounts.views.imports": "accounts.library.views.imports",
    "accounts.views.library": "accounts.library.views.library",
    "accounts.views.private": "accounts.lib.views",
    "accounts.views.private_feed": "accounts.watching.views.private_feed",
    "accounts.views.profile": "accounts.profile.views",
    "accounts.views.watch_author": "accounts.watching.views.watch_author",
    "accounts.views.watch_button": "accounts.watching.views.watch_button",
    "accounts.views.watchlist": "accounts.watching.views.watchlist",
    "accounts.views.your_papers": "accounts.inbox.views.today",
    "accounts.watching.reading": "accounts.inbox.sections",
    "accounts.watching.visits": "accounts.inbox.read_state",
    "accounts.watching.windows": "accounts.watching.paper_index",
    "markets.amounts": "markets.pricing.amounts",
    "markets.api.tables": "markets.api.leaderboard",
    "markets.arithmetic": "markets.pricing.arithmetic",
    "markets.board": "markets.status.prices",
    "markets.charts": "markets.display.charts",
    "markets.comparison": "markets.reports.comparison",
    "markets.curation": "markets.lifecycle.curation",
    "markets.deals": "markets.pricing.holdings",
    "markets.errors": "markets.pricing.errors",
    "markets.export": "markets.reports.export",
    "markets.figures": "markets.pricing.formatting",
    "markets.forms": "markets.views.forms",
    "markets.hours": "markets.status.hours",
    "markets.ledger": "markets.trading.ledger",
    "markets.locks": "markets.trading.locks",
    "markets.movers": "markets.reports.movers",
    "markets.opening": "markets.lifecycle.opening",
    "markets.orders": "markets.trading.orders",
    "markets.portfolio": "markets.reports.portfolio",
    "markets.quotes": "markets.trading.quotes",
    "markets.redefining": "markets.lifecycle.redefining",
    "markets.rows": "markets.trading",
    "markets.seasons": "markets.reports.seasons",
    "markets.settlement": "markets.lifecycle.settlement",
    "markets.snapshots": "markets.lifecycle.snapshots",
    "markets.spreadsheets": "markets.display.spreadsheets",
    "markets.surveillance": "markets.reports.surveillance",
    "markets.traders": "markets.trading.traders",
    "markets.trends": "markets.reports.trends",
    "markets.usage": "markets.reports.usage",
    "papers.authors": "papers.catalogue.authors",
    "papers.browsing": "papers.display.paging",
    "papers.bulk": "papers.lib.bulk",
    "papers.bylines": "papers.display.bylines",
    "papers.calendar": "papers.arxiv.calendar",
    "papers.cards": "papers.display.cards",
    "papers.counting": "papers.storing.counting",
    "papers.curation": "papers.curating.papers",
    "papers.definitions": "papers.catalogue.term_validation",
    "papers.feeds": "papers.views.feeds",
    "papers.fetching.blocks": "papers.fetching.id_ranges",
    "papers.importing.decoding": "papers.importing.streams",
    "papers.importing.second_core": "papers.importing.worker_process",
    "papers.ingest": "papers.storing.ingest",
    "papers.links": "papers.storing.relations",
    "papers.matching": "papers.text.matching",
    "papers.models.stamps": "papers.models.cache_versions",
    "papers.models.stamps:Stamp": "papers.models.cache_versions:CacheVersion",
    "papers.models:Category.STAMP": "papers.models:Category.VERSION_NAME",
    "papers.models:Stamp": "papers.models:CacheVersion",
    "papers.models:Stamp.EDITION": "papers.models:CacheVersion.CONTENT",
    "papers.models:Term.STAMP": "papers.models:Term.VERSION_NAME",
    "papers.names": "papers.text.names",
    "papers.phrases": "papers.text.phrases",
    "papers.previews": "papers.curating.previews",
    "papers.proposals": "papers.curating.proposals",
    "papers.rate_limits": "papers.lib.rate_limits",
    "papers.records": "papers.arxiv.records",
    "papers.renditions": "papers.storing.derived",
    "papers.retypesetting": "papers.storing.retypesetting",
    "papers.rising.showing": "papers.rising.sweep",
    "papers.selecting": "papers.catalogue.selectors",
    "papers.shipped": "papers.storing.initial_data",
    "papers.sitemaps": "papers.views.sitemaps",
    "papers.syndication": "papers.display.atom",
    "papers.taxonomy": "papers.catalogue.taxonomy",
    "papers.similarity.features": "papers.search.features",
    "papers.terms": "papers.storing.term_history",
    "papers.typesetting.vocabulary": "papers.typesetting.command_tables",
    "papers.vocabulary": "papers.catalogue.vocabulary",
    "peerrevenue.admin.proposals": "peerrevenue.proposals.admin",
    "peerrevenue.api.gate": "peerrevenue.api.route_wrapper",
    "peerrevenue.api.rising": "peerrevenue.proposals.api",
    "peerrevenue.backups": "peerrevenue.ops.backups",
    "peerrevenue.backups.archive": "peerrevenue.ops.backups.archive",
    "peerrevenue.backups.tables": "peerrevenue.ops.backups.tables",
    "peerrevenue.cache": "peerrevenue.ops.cache",
    "peerrevenue.context": "peerrevenue.context_processors",
    "peerrevenue.database": "peerrevenue.ops.database",
    "peerrevenue.health": "peerrevenue.ops.health",
    "peerrevenue.logs": "peerrevenue.ops.logs",
    "peerrevenue.mail": "peerrevenue.ops.mail",
    "peerrevenue.nominations": "peerrevenue.proposals.nominations",
    "peerrevenue.queues": "peerrevenue.ops.queues",
    "peerrevenue.release": "peerrevenue.ops.release",
    "peerrevenue.server": "peerrevenue.ops.server",
    "peerrevenue.views.rising": "peerrevenue.trends.overview",
    "peerrevenue.workers": "peerrevenue.ops.workers",
}


def _group_by_module() -> dict[str, dict[str, str]]:
    """Map each module, by today's path, to the old names of its attributes and to their rows."""
    modules: dict[str, dict[str, str]] = {}
    for row in RENAMED:
        module, _, attribute = row.partition(":")
        if attribute:
            modules.setdefault(RENAMED.get(module, module), {})[attribute] = row
    return modules


OLD_ATTRIBUTES = _group_by_module()
OLD_PACKAGES = {row.partition(":")[0].rpartition(".")[0] for row in RENAMED}


def install() -> None:
    """Add the import hook. Each app calls this, since outside code may import any one first."""
    if RenamedFinder not in sys.meta_path:
        sys.meta_path.insert(0, RenamedFinder)


class RenamedFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in RENAMED:
            return ModuleSpec(name, MovedModuleLoader())
        if name not in OLD_ATTRIBUTES and name not in OLD_PACKAGES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:  # An upgrade can leave an empty folder behind.
            return ModuleSpec(name, EmptiedPackageLoader(), is_package=True)
        if name in OLD_ATTRIBUTES:
            spec.loader = OldAttributesLoader(name, spec.origin)
        return spec


class MovedModuleLoader(Loader):
    """Give the new module itself, so that its models and state exist only once."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _follow(module.__name__)


class EmptiedPackageLoader(Loader):
    """Give an empty package, through which the old paths of its modules import."""

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        _warn(f"{name} is now empty. Its modules' new paths are in {__name__}.")


class OldAttributesLoader(SourceFileLoader):
    """Load a module as usual, then let it and its classes answer to their attributes' old names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        rows = OLD_ATTRIBUTES[module.__name__]
        vars(module)["__getattr__"] = partial(_get_old_attribute, module.__name__)
        for attribute, row in rows.items():
            if "." in attribute:
                owner = resolve_name(RENAMED[row].rpartition(".")[0])
                setattr(owner, attribute.rpartition(".")[2], OldClassAttribute(row))
            elif "__all__" in vars(module):
                vars(module)["__all__"] = [*module.__all__, attribute]


@dataclass(frozen=True)
class OldClassAttribute:
    row: str

    def __get__(self, instance: object, owner: type) -> object:
        _warn(f"{self.row} is now {RENAMED[self.row]}.")
        return getattr(owner if instance is None else instance, RENAMED[self.row].split(".")[-1])


def _get_old_attribute(module: str, attribute: str) -> object:
    if attribute not in OLD_ATTRIBUTES[module]:
        raise AttributeError(f"module {module!r} has no attribute {attribute!r}")
    return _follow(OLD_ATTRIBUTES[module][attribute])


def _follow(row: str) -> Any:
    _warn(f"{row} is now {RENAMED[row]}.")
    return resolve_name(RENAMED[row]) if ":" in RENAMED[row] else import_module(RENAMED[row])


def _warn(message: str) -> None:
    """Warn at the line that used the old name, past this module and Python's import machinery."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith((__name__, "importlib")):
        # `warnings` skips the frozen part of importlib by itself.
        level += not frame.f_code.co_filename.startswith("<frozen importlib")
        frame = frame.f_back
    warnings.warn(message, DeprecationWarning, stacklevel=level)
