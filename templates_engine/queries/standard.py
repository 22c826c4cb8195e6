"""The query behind `list_<type>`, which every template has without declaring it."""

from dataclasses import replace

from templates_engine.queries.arguments import OF_EVERY_READ, argument_names
from templates_engine.queries.model import Condition, Order, Param, Query, Source, Test
from templates_engine.queries.terms import START, own_terms
from templates_engine.schema import NUMBERS, FieldType, Template


def listing_query(template: Template) -> Query:
    """Each field and relation is an optional parameter, which it must equal."""
    terms = {
        one.label.lower() if one.source is Source.PATH else one.label: one for one in own_terms(template)
    }
    names = argument_names(terms, (*OF_EVERY_READ, "order_by"))
    params = {
        names[name]: replace(term.field, name=names[name], type=term.type, items=None, required=False)
        for name, term in terms.items()
    }
    conditions = tuple(Condition(term, Test.IS, (Param(names[name]),)) for name, term in terms.items())
    return Query(template.type, params, conditions=conditions, select=tuple(terms.values()))


def orders_of(template: Template) -> dict[str, Order]:
    """By the word that asks for it: each number and date, up and down."""
    terms = (term for term in (START, *own_terms(template)) if term.type in (*NUMBERS, FieldType.DATE))
    return {f"{sign}{term.label}": Order(term, bool(sign)) for term in terms for sign in ("", "-")}
