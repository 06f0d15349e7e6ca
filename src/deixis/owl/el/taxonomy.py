"""A classified ontology, as its users see it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypedDict, Unpack

from deixis.engine.reasoner import RuleReasoner
from deixis.errors import UnsupportedAxiomError, UsageError
from deixis.formats.terms import iri_of
from deixis.owl import constructs as owl
from deixis.owl.el import gates, profile, signature, summary
from deixis.owl.el.explain import Explanation
from deixis.owl.el.gates import Offender
from deixis.owl.el.hierarchy import Hierarchy
from deixis.owl.el.manchester import Vocabulary, read_expression
from deixis.owl.el.pairs import Pairs
from deixis.owl.el.query import Answer, answer
from deixis.owl.el.results import Results, check_choice
from deixis.owl.el.roles import Roles
from deixis.owl.names import Names, counted, full_name
from deixis.owl.ontology import BOTTOM, TOP, Ontology
from deixis.system import memory, threads
from deixis.system.files import PathLike, check_output

if TYPE_CHECKING:
    from deixis.owl.release import Release

_reasoning = threads.fork_safe_lock()  # a query adds to the closure, and an explanation to the table of expressions


class _Options(TypedDict, total=False):
    """As the command's options of the same names."""

    direct: bool
    new: bool
    types: bool
    all: bool
    reduce: bool


class Taxonomy:
    """The entailed hierarchy of an ontology's named classes.

    Methods take an IRI, a prefixed name, an OBO id or a label, and return sorted lists of IRIs. These never hold
    owl:Thing, and an unsatisfiable class is in none but `classes` and `unsatisfiable`.
    """

    def __init__(
        self,
        ontology: Ontology,
        reasoner: RuleReasoner,
        *,
        strict: bool = False,
        relations: Sequence[str] = (),
        all_relations: bool = False,
        model_files: Sequence[Path] = (),
    ) -> None:
        self._ontology, self._strict = ontology, strict
        self._sources = [*ontology.paths, *model_files]
        self._names = Names(ontology)
        table = ontology.copy()
        roles = Roles(table, ontology.axioms)
        self._gaps = profile.unsupported_axioms(ontology, roles)
        if strict:
            profile.require_supported(ontology, self._gaps)
        wanted = [self._names.look_up(name, "object property", self._properties.__contains__) for name in relations]
        wanted += signature.relations(ontology) if all_relations else []
        self._hierarchy = Hierarchy(ontology, table, roles, reasoner, list(dict.fromkeys(wanted)))
        self.reasoner = reasoner.name

    def __len__(self) -> int:
        """How many pairs of a subclass and a superclass there are."""
        return len(self._hierarchy.subsumptions) + len(self._hierarchy.unsatisfiable)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Each pair of a subclass and a superclass. An unsatisfiable class has just one, with owl:Nothing."""
        pairs = self._hierarchy.subsumptions | self._hierarchy.unsatisfiable
        iris = self._hierarchy.iris(range(self._hierarchy.nothing + 1))
        return ((iris[lower], iris[upper]) for lower, upper in pairs)

    def __contains__(self, pair: tuple[str, str]) -> bool:
        """Whether the first class lies under the second, be it only because it is unsatisfiable."""
        lower, upper = map(self._class_or_bound, pair)
        if lower in (upper, BOTTOM) or upper == TOP:
            return True
        if lower == TOP:
            return self.explain(*pair).follows
        hierarchy = self._hierarchy
        place = int(hierarchy.places[lower])
        is_empty = bool(hierarchy.unsatisfiable.objects_of(place))
        return is_empty or hierarchy.place(upper) in hierarchy.subsumptions.objects_of(place)

    @property
    def classes(self) -> list[str]:
        return self._hierarchy.iris(range(self._hierarchy.class_count))

    @property
    def individuals(self) -> list[str]:
        return self._hierarchy.iris(range(self._hierarchy.class_count, self._hierarchy.nothing))

    @property
    def unsatisfiable(self) -> list[str]:
        return self._hierarchy.iris(self._hierarchy.unsatisfiable.subjects)

    @property
    def roots(self) -> list[str]:
        """The satisfiable classes that have no parent."""
        return self._hierarchy.iris(self._hierarchy.roots)

    @property
    def unsupported(self) -> dict[str, int]:
        """For each construct outside EL+, how many axioms were used only in part, or not at all, because of it."""
        counts = Counter(construct for gaps in self._gaps.values() for construct in gaps)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def parents(self, name: str) -> list[str]:
        return self._related(self._hierarchy.parents, name)

    def children(self, name: str) -> list[str]:
        return self._related(self._hierarchy.parents.inverse, name)

    def ancestors(self, name: str) -> list[str]:
        """The classes above this one, without its equivalents."""
        return self._related(self._hierarchy.ancestors, name)

    def descendants(self, name: str) -> list[str]:
        """The classes below this one, without its equivalents."""
        return self._related(self._hierarchy.ancestors.inverse, name)

    def equivalents(self, name: str) -> list[str]:
        return self._related(self._hierarchy.equivalents, name)

    def instances(self, name: str, *, direct: bool = False) -> list[str]:
        return self._related((self._hierarchy.direct_types if direct else self._hierarchy.types).inverse, name)

    def types(self, individual: str, *, direct: bool = False) -> list[str]:
        node = self._hierarchy.table.nominal(self._names.look_up(individual, "individual", self._is_individual))
        pairs = self._hierarchy.direct_types if direct else self._hierarchy.types
        return self._hierarchy.iris(pairs.objects_of(int(self._hierarchy.places[node])))

    def related(self, name: str, relation: str) -> list[str]:
        """Each B with `name ⊑ ∃relation.B`, for one of the relations that `classify` was given."""
        try:
            role = self._names.look_up(relation, "relation", self._hierarchy.relations.__contains__)
        except UsageError:
            raise UsageError(f"{relation} was not computed. Classify with relations=[{relation!r}].") from None
        return self._related(self._hierarchy.relations[role], name)

    @property
    def relations(self) -> list[str]:
        """The object properties that `related` can answer for."""
        return sorted(iri_of(str(self._ontology.nodes[role])) for role in self._hierarchy.relations)

    def query(self, expression: str, *, direct: bool = False) -> Answer:
        """What lies below, at and above an expression such as `'part of' some heart`; with `direct`, the nearest."""
        with _reasoning, memory.without_collection():
            table = self._hierarchy.table
            number = read_expression(expression, table, self._vocabulary)
            gaps = sorted(profile.unsupported_on_left(table, self._hierarchy.roles, number))
            if gaps and self._strict:
                raise UnsupportedAxiomError(f"{gaps[0]} in the query is outside EL+. Rewrite it, or drop --strict.")
            return answer(self._hierarchy, number, gaps, direct=direct)

    def offenders(self, gate: str) -> list[Offender]:
        """What fails the check "unsatisfiable" or "equivalent", root causes first."""
        with _reasoning:
            return gates.offenders(self._hierarchy, gate)

    def check(self, *fail_on: str) -> None:
        """Raise `GateError` if any of these checks has an offender."""
        with _reasoning:
            gates.enforce(self._hierarchy, fail_on)

    def label(self, name: str) -> str | None:
        node = self._names.look_up(name, "entity", lambda _: True)
        return self._ontology.labels.get(str(self._ontology.nodes[node]))

    def explain(self, lower: str, upper: str = "owl:Nothing") -> Explanation:
        """Why a class or an individual lies under a class; with one argument, why a class is unsatisfiable."""
        ontology = self._ontology
        subject = self._names.look_up(
            lower, "class or individual", lambda n: self._is_bound(n) or self._is_individual(n)
        )
        above, is_class = self._class_or_bound(upper), self._is_bound(subject)
        claim = f"{full_name(ontology, subject)} {'SubClassOf' if is_class else 'Type'} {full_name(ontology, above)}"
        below = subject if is_class else self._hierarchy.table.nominal(subject)
        if below in (above, BOTTOM) or above == TOP:
            return Explanation(claim, follows=True)
        with _reasoning:
            return self._hierarchy.explainer.explain(claim, below, above)

    def write(self, stream: BinaryIO, **options: Unpack[_Options]) -> str | None:
        """As `save`, in N-Triples; a release is in the ontology's own syntax."""
        result = self._result(**options)
        result.write(stream)
        return None if isinstance(result, Results) else result.summary

    def save(self, path: PathLike, **options: Unpack[_Options]) -> str | None:
        """Write RDF in the syntax of the extension, or for `.tsv` a table with labels.

        With `all`, write a release, which is the ontology with the inferred axioms, and return a line on what changed.
        """
        check_output(Path(path), self._sources)
        result = self._result(**options)
        result.save(path)
        return None if isinstance(result, Results) else result.summary

    def _result(
        self, *, direct: bool = False, new: bool = False, types: bool = False, all: bool = False, reduce: bool = False
    ) -> "Results | Release":
        check_choice(new=new, all=all, reduce=reduce)
        if not all:
            return Results(self._hierarchy, direct=direct, new=new, types=types)
        from deixis.owl.release import Release

        return Release(self._hierarchy, direct=direct, reduce=reduce, types=types)

    @property
    def summary(self) -> str:
        return summary.as_text(self._hierarchy, self.reasoner, len(self._gaps), self.unsupported)

    def __repr__(self) -> str:
        classes, empty = counted(self._hierarchy.class_count, "class", "classes"), len(self._hierarchy.unsatisfiable)
        return f"<Taxonomy: {classes}, {counted(len(self), 'subsumption')}, {empty:,} unsatisfiable>"

    def _repr_html_(self) -> str:
        return summary.as_html(self._hierarchy, self.summary)

    @cached_property
    def _properties(self) -> set[int]:
        return signature.properties(self._ontology, owl.ROLE)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        properties = self._properties, signature.properties(self._ontology, owl.DATA_PROPERTY)
        return Vocabulary(self._names, self._ontology.prefixes, self._is_bound, self._is_individual, *properties)

    def _related(self, pairs: Pairs, name: str) -> list[str]:
        node = self._names.look_up(name, "named class", lambda n: self._hierarchy.place(n) is not None)
        return self._hierarchy.iris(pairs.objects_of(int(self._hierarchy.places[node])))

    def _is_bound(self, node: int) -> bool:
        return node in (TOP, BOTTOM) or self._hierarchy.place(node) is not None

    def _is_individual(self, node: int) -> bool:
        return self._hierarchy.place(self._hierarchy.table.numbers.get((owl.ONE_OF, node))) is not None

    def _class_or_bound(self, name: str) -> int:
        return self._names.look_up(name, "class", self._is_bound)
