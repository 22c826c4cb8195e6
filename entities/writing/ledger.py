"""What one revision has done so far."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Ledger:
    world_pk: int
    number: int
    # By kind of change, such as `facts_added`.
    counts: Counter[str] = field(default_factory=Counter)
    # The pks of the entities about which something is now said differently.
    touched: set[int] = field(default_factory=set)
    # Those of them whose type changed, or that became a stub or ceased to be one.
    retyped: set[int] = field(default_factory=set)

    def count(self, change: str, amount: int) -> None:
        if amount:
            self.counts[change] += amount
