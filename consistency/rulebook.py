"""The rules that are in force in a world."""

from dataclasses import replace

from consistency.models import Severity
from consistency.rules import BUILT_IN, Rule
from consistency.rules.own import own_rule
from consistency.rules.templates import template_rules
from entities.ontology import Ontology

OFF = "off"


def every_rule(ontology: Ontology) -> list[Rule]:
    """The built-in rules, the world's own and its templates', whether or not they are switched on."""
    rules = [*BUILT_IN.values(), *map(own_rule, ontology.config.get("rules", ()))]
    return [*rules, *template_rules(ontology, [rule.id for rule in rules])]


def rules_in_force(ontology: Ontology) -> list[Rule]:
    """Each as the world's `checks` set it: `{rule id: {"severity": "error" | "warn" | "off", **options}}`."""
    rules = []
    for rule in every_rule(ontology):
        options = dict(ontology.config.get("checks", {}).get(rule.id, {}))
        if (severity := options.pop("severity", rule.severity)) != OFF:
            rules.append(replace(rule, severity=Severity(severity), options={**rule.options, **options}))
    return rules
