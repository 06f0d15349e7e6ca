"""Classify OWL ontologies."""

from collections.abc import Iterable, Sequence
from typing import Any

from deixis.errors import UsageError
from deixis.learning.store.folder import model_files
from deixis.learning.store.reasoners import load_rule_reasoner
from deixis.logic.builtin import EL
from deixis.owl.el.explain import Explanation
from deixis.owl.el.gates import Offender, check_names
from deixis.owl.el.query import Answer
from deixis.owl.el.taxonomy import Taxonomy
from deixis.owl.syntax.load import load_ontology
from deixis.system import memory
from deixis.system import threads as cores
from deixis.system.files import PathLike

__all__ = ["Answer", "Explanation", "Offender", "Taxonomy", "classify"]


def classify(
    *sources: PathLike | Iterable[Any],
    model: PathLike | None = None,
    ignore_imports: bool = False,
    strict: bool = False,
    relations: Sequence[str] = (),
    all_relations: bool = False,
    fail_on: Sequence[str] = (),
    format: str | None = None,
    threads: int | None = None,
) -> Taxonomy:
    """Classify the ontology that the sources make up together. The sources are left unchanged.

    A source is a file in any OWL syntax or in OBO, an rdflib `Graph`, a pyoxigraph `Store`, or an iterable of triples.

    Args:
        model: A graph pointer or a stepwise model for EL+, or "exact". By default, the shipped one.
        ignore_imports: Read only `sources`. Otherwise each import must be among them or in a `catalog-v001.xml`.
        strict: Raise `UnsupportedAxiomError` for an axiom outside EL+, rather than use its sound part; and
            `InputError` for an invalid term, rather than keep it.
        relations: The object properties R for which to find each entailed `A ⊑ ∃R.B` too.
        all_relations: As if `relations` named every object property.
        fail_on: Checks that the ontology must pass: "unsatisfiable", "equivalent".
        format: The syntax of standard input (`-`), and of files whose extension does not tell it.
        threads: How many to use. By default, one for each core.

    Raises:
        InconsistentOntologyError: With the axioms that clash.
        GateError: With each offender against `fail_on`, root causes first.
    """
    if not sources:
        raise UsageError('classify takes one or more paths or graphs, as in classify("go.obo", "more.owl")')
    relations, fail_on = _as_list(relations), _as_list(fail_on)
    check_names(fail_on)
    reasoner = load_rule_reasoner(model, EL)
    with cores.limit(threads), memory.without_collection():
        ontology = load_ontology(sources, format, ignore_imports=ignore_imports, strict=strict)
        taxonomy = Taxonomy(
            ontology,
            reasoner,
            strict=strict,
            relations=relations,
            all_relations=all_relations,
            model_files=model_files(model) if model else (),
        )
        taxonomy.check(*fail_on)
    return taxonomy


def _as_list(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
