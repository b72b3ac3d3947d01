"""Which vehicles may be tracked."""

import fnmatch
from typing import NamedTuple

from cosim.formats.people import PERSON_PREFIX
from cosim.scenario.node_settings import Traffic


class Eligibility(NamedTuple):
    """Filters on which vehicles and persons may be tracked. None means no restriction."""

    ids: frozenset[str] | None = None
    id_pattern: str | None = None
    classes: tuple[str, ...] | None = None
    pedestrians: bool = False

    @property
    def is_selective(self) -> bool:
        """Whether any filter on ids or vehicle classes is set."""
        return bool(self.ids or self.id_pattern or self.classes)

    def accepts_id(self, name: str) -> bool:
        """Whether this id passes the filters on persons and ids. Its class is not checked."""
        if name.startswith(PERSON_PREFIX) and not self.pedestrians:
            return False
        if self.ids is not None and name not in self.ids:
            return False
        return self.id_pattern is None or fnmatch.fnmatchcase(name, self.id_pattern)


def eligibility(traffic: Traffic) -> Eligibility:
    """Collect the tracking filters from the traffic settings."""
    ids = frozenset(traffic.tracked) if isinstance(traffic.tracked, tuple) else None
    return Eligibility(ids, traffic.id_pattern, traffic.classes, traffic.with_pedestrians)
