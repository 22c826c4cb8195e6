"""A declared query, once it has been checked. It is data alone: none of it becomes SQL or Cypher text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from templates_engine.schema import Field, FieldType, Log


class Hop(NamedTuple):
    relation: str
    backward: bool = False
    # Whether it may be taken again and again, and whether it may be left out.
    repeats: bool = False
    optional: bool = False


Path = tuple[Hop, ...]


class Source(Enum):
    """Where a term's values come from."""

    FIELD = auto()
    NAME = auto()
    ENTITY = auto()
    START = auto()
    END = auto()
    PATH = auto()
    LOG_COLUMN = auto()
    LOG_DATE = auto()


class Period(StrEnum):
    YEAR = "year"
    ERA = "era"


@dataclass(frozen=True)
class Term:
    """Something of which an instance or a log entry has no value, one, or several."""

    # As the author wrote it, and as results name it.
    label: str
    source: Source
    # The kind of its values, and whether they are secret.
    field: Field
    path: Path = ()
    # For a date that is grouped.
    period: Period | None = None

    @classmethod
    def of(cls, one: Field, source: Source = Source.FIELD) -> "Term":
        return cls(one.name, source, one)

    @property
    def type(self) -> FieldType:
        return self.field.item_type


def comparable(held: Field) -> Field:
    """What a field may be compared with, which is more than what it may hold."""
    kind = FieldType.NUMBER if held.item_type is FieldType.INTEGER else held.item_type
    return replace(held, type=kind, items=None, min=None, max=None, of=())


class Test(StrEnum):
    IS = "is"
    NOT = "not"
    CONTAINS = "contains"
    MIN = "min"
    MAX = "max"
    ABOVE = "above"
    BELOW = "below"
    EXISTS = "exists"
    TYPE = "type"


class Param(NamedTuple):
    """Stands for the argument of this name."""

    name: str


Operand = str | Param


class Condition(NamedTuple):
    term: Term
    test: Test
    # Any one of them will do.
    operands: tuple[Operand, ...]

    @property
    def params(self) -> list[str]:
        return [operand.name for operand in self.operands if isinstance(operand, Param)]


class Function(StrEnum):
    COUNT = "count"
    SUM = "sum"
    MIN = "min"
    MAX = "max"
    AVG = "avg"


class Measure(NamedTuple):
    function: Function
    # None counts the rows.
    term: Term | None = None


class Order(NamedTuple):
    by: Term | Measure
    descending: bool = False

    @property
    def is_secret(self) -> bool:
        return isinstance(self.by, Term) and self.by.field.secret


class Aggregate(NamedTuple):
    measures: tuple[Measure, ...]
    by: tuple[Term, ...]


@dataclass(frozen=True)
class Query:
    """Over the instances of one type, or with `log`, over their entries in it."""

    type: str
    params: Mapping[str, Field] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    # None takes the tool's own `at_time`.
    at_time: Operand | None = None
    log: Log | None = None
    log_conditions: tuple[Condition, ...] = ()
    aggregate: Aggregate | None = None
    order: tuple[Order, ...] = ()
    select: tuple[Term, ...] = ()
    # The size of a page, unless the caller asks for another.
    limit: int = 20

    @property
    def secret_params(self) -> set[str]:
        """Those that players may not give, since they would test a secret."""
        tested = (one for one in (*self.conditions, *self.log_conditions) if one.term.field.secret)
        return {name for condition in tested for name in condition.params}

    @property
    def is_secret(self) -> bool:
        """Whether every answer depends on a secret field, relation or log."""
        if self.log and self.log.secret:
            return True
        conditions = (*self.conditions, *self.log_conditions)
        binding = (one.term for one in conditions if not all(map(self._may_be_left_out, one.operands)))
        return any(term.field.secret for term in (*binding, *self._arranging()))

    @property
    def terms(self) -> list[Term]:
        tested = (one.term for one in (*self.conditions, *self.log_conditions))
        return [*tested, *self._arranging(), *self.select]

    def _arranging(self) -> Iterator[Term]:
        yield from (order.by for order in self.order if isinstance(order.by, Term))
        if self.aggregate:
            yield from self.aggregate.by
            yield from (measure.term for measure in self.aggregate.measures if measure.term)

    def _may_be_left_out(self, operand: Operand) -> bool:
        return isinstance(operand, Param) and not (
            self.params[operand.name].required or operand.name in self.defaults
        )
