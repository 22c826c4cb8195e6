"""The parsers that can be fuzzed. None of them needs a store."""

from fuzz.targets import dates, notes, predicates, templates, terms

TARGETS = {
    "dates": dates.DATES,
    "notes": notes.NOTES,
    "predicates": predicates.PREDICATES,
    "templates": templates.TEMPLATES,
    "queries": templates.QUERIES,
    "terms": terms.TERMS,
}
