"""What has changed in a world between two dates, as sentences."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from entities.access.line_numbers import Place
from entities.access.redaction import redactor_for
from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord
from entities.names.keys import fold
from entities.ontology import BEING_TYPES, EXISTS
from entities.phrases import aside, life_words, listed, parts_of, period
from entities.queries.campaign.reveals import reveals_dated
from entities.queries.events.chronicle import Moment, latest_chronicle
from entities.queries.truth.ties import Claim
from entities.record.attributes import attributes_of
from entities.record.passages import PassageRecord
from entities.text.party_words import PARTY_NAMES
from entities.text.sentences import lead_of
from entities.text.session_keys import INTRODUCED
from lore_search.briefs.lines import Cited, Line, cited, leading_fact, shortened, statement
from lore_search.briefs.summaries import summaries
from timeline import Date, Window, certainly_before
from timeline.dates import number_of

# How a fact's beginning and its end are told, for one subject or several.
_TURNS = {
    "LOCATED_IN": ("{} went to {}", "{} left {}"),
    "POSSESSES": ("{} got {}", "{} parted with {}"),
    "MEMBER_OF": ("{} joined {}", "{} left {}"),
    "RULES": ("{} came to rule {}", "{} ceased to rule {}"),
    "SPOUSE_OF": ("{} married {}", "The marriage of {} and {} ended"),
    "ALLIED_WITH": ("{} allied with {}", "The alliance of {} and {} ended"),
    "ENEMY_OF": ("{} made an enemy of {}", "{} made peace with {}"),
    "FRIEND_OF": ("{} made friends with {}", "The friendship of {} and {} ended"),
    "SERVES": ("{} began to serve {}", "{} ceased to serve {}"),
    "TITLE": ("{} took the title {}", "{} lost the title {}"),
    "OWES": ("{} came to owe {}", "{} settled a debt to {}"),
    "KILLED": ("{} killed {}", ""),
    "PARTICIPATED_IN": ("{} took part in {}", ""),
    INTRODUCED: ("{1} came into the story", ""),
}
_MOST_CITED = 2
_LONGEST_TEXT = 300


class News(NamedTuple):
    line: Line
    date: Date
    about: frozenset[EntityRecord]
    is_death: bool = False
    is_introduction: bool = False


def news_between(
    canon: Canon, since: Date, until: Date | None, *, inclusive: bool
) -> tuple[list[News], bool]:
    """Oldest first, and whether a limit left something out. Unless `inclusive`, `since` itself is old."""

    def is_new(date: Date | None) -> bool:
        if date is None or not date.readable or (until and certainly_before(until, date)):
            return False
        return not certainly_before(date, since) if inclusive else certainly_before(since, date)

    moments, _, cut = latest_chronicle(canon, Window(since, until))
    moments = [one for one in moments if is_new(one.date) and not (one.claim and one.claim.fact.inferred)]
    newcomers = {_newcomer(one) for one in moments}
    found = [_news(canon, group, newcomers) for group in _told_together(moments)]
    found += _revelations(canon, lambda date: is_new(date) and date.turn is not None)
    # Within a session, who came into it is told first and what came out last.
    if any(one.date.turn for one in found):
        found.sort(key=lambda one: (one.date.high, number_of(one.date), not one.is_introduction))
    return found, cut


def _told_together(moments: list[Moment]) -> Iterable[list[Moment]]:
    arrivals = {(one.date.text, *_place_or_thing(one)) for one in moments if one.kind == "began"}
    groups: defaultdict[tuple[object, ...], list[Moment]] = defaultdict(list)
    for one in moments:
        fact = one.claim.fact if one.claim and not one.entity else None
        # That someone left goes without saying where it is told where they went.
        if one.kind == "ended" and (what := _place_or_thing(one)) and (one.date.text, *what) in arrivals:
            continue
        is_joint = fact and fact.relation in _TURNS
        shared = parts_of(fact)[1:] if fact and is_joint else one.entity or (fact and fact.id)
        groups[one.date.text, one.kind, one.is_secret, shared].append(one)
    return groups.values()


def _newcomer(moment: Moment) -> tuple[str, EntityRecord | None] | None:
    fact = moment.claim.fact if moment.claim else None
    return (moment.date.text, fact.object) if fact and fact.relation == INTRODUCED else None


def _place_or_thing(moment: Moment) -> tuple[object, ...]:
    fact = moment.claim.fact if moment.claim else None
    if fact is None or fact.relation not in ("LOCATED_IN", "POSSESSES"):
        return ()
    return fact.relation, fact.subject if fact.relation == "LOCATED_IN" else fact.object


def _news(canon: Canon, group: list[Moment], newcomers: Container[object]) -> News:
    first = group[0]
    facts: list[FactRecord] = [
        leading_fact(one.dating or (one.claim.facts if one.claim else ())) for one in group
    ]
    if first.entity:
        text = f"{first.entity.name} {_life_verb(canon, first.entity, first.kind)}"
    elif turns := _TURNS.get(facts[0].relation):
        # The party goes where its members do.
        own = [fact for fact in facts if fold(fact.subject.name) not in PARTY_NAMES] or facts
        subjects = listed(
            [fact.subject.name for fact in (own if facts[0].relation == "LOCATED_IN" else facts)]
        )
        are_new = all((first.date.text, fact.subject) in newcomers for fact in facts)
        if are_new and facts[0].relation == "LOCATED_IN":
            turns = ("{} turned up in {}", turns[1])
        text = (turns[first.kind == "ended"] or turns[0]).format(subjects, parts_of(facts[0])[2])
    else:
        assert first.claim
        text = (
            f"It {'is no longer' if first.kind == 'ended' else 'became'} true that {statement(first.claim)}"
        )
    line = cited(f"{text} {_when(canon, first.date)}.", *facts[:_MOST_CITED])
    line = line._replace(is_secret=first.is_secret)
    about = frozenset(end for fact in facts for end in fact.ends)
    return News(line, first.date, about, first.kind == "died", facts[0].relation == INTRODUCED)


def _when(canon: Canon, date: Date) -> str:
    if date.turn:
        return f"in {date.canonical.partition(' (')[0]}"
    day_at = canon.calendar.scheme.day_at
    is_a_day = None not in (date.earliest, date.latest) and day_at(date.low) == day_at(date.high)
    return f"{'on' if is_a_day else 'in'} {date.text}"


def _revelations(canon: Canon, is_new: Callable[[Date], bool]) -> Iterator[News]:
    """The same words for all who know, so that the GM's brief can say who that is."""

    def date_of(text: str) -> Date | None:
        date = canon.calendar.bound(text, end=False)
        return date if date and is_new(date) else None

    told = reveals_dated(canon, lambda text: date_of(text) is not None)
    entities = [one.thing for one in told if isinstance(one.thing, EntityRecord)]
    described = summaries(canon, entities, _LONGEST_TEXT) if entities else {}
    passages = [one.thing for one in told if isinstance(one.thing, PassageRecord)]
    redactor = redactor_for(canon.viewer, (p.text for p in passages), {p.entity_pk for p in passages})
    named = attributes_of(canon.viewer, [one.pk for one in entities], "name") if entities else []
    homes = {row.entity_pk: Cited(Place(row.source, row.line)) for row in named}
    for thing, _, since, _ in told:
        date = canon.date(since)
        when, about = _when(canon, date), frozenset[EntityRecord]()
        if isinstance(thing, FactRecord):
            claim = Claim.alone(canon, thing)
            words = _fact_words(canon, claim)
            line = cited(f"It came out {when} that {words}.", thing)
            about = frozenset(thing.ends)
        elif isinstance(thing, PassageRecord):
            text = redactor.plain(thing.text, thing.entity_pk)
            text = shortened(text.removeprefix(lead_of(text)), _LONGEST_TEXT)
            text = f"This came out {when}, about {thing.entity.name}: {text}"
            line = Line(text, (Cited(Place(thing.source, thing.line)),), thing.is_secret)
        elif thing.pk in homes:
            summary = described.get(thing.pk)
            is_fit = summary and summary.text[-1] != "…" and not (summary.is_secret and not is_secret(thing))
            more = summary.text.removeprefix(f"{thing.name}: ") if summary and is_fit else ""
            line = Line(f"{thing.name} came to light {when}. {more}", (homes[thing.pk],), is_secret(thing))
            about = frozenset([thing])
        else:
            continue
        yield News(line, date, about)


def _fact_words(canon: Canon, claim: Claim) -> str:
    fact, end = claim.fact, claim.window.end
    if fact.relation == EXISTS and end and end.turn:
        return f"{fact.subject.name} {_life_verb(canon, fact.subject, 'died')} {_when(canon, end)}"
    return statement(claim) + aside(period(claim.window))


def _life_verb(canon: Canon, entity: EntityRecord, kind: str) -> str:
    words = life_words(base := canon.ontology.base_of(entity.type))
    if kind in ("died", "ceased"):
        return words.ended
    born = f"was {words.began}" if base in (*BEING_TYPES, "Faction", "Location") else words.began
    return {"event": "took place", "returned": "returned"}.get(kind, born)
