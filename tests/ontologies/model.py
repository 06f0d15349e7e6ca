"""A decision procedure for OWL EL that shares nothing with the product. It takes the axioms of `writers`."""

from itertools import combinations


class Model:
    """Builds a model with an instance of `root`, by repairing each violated axiom as it stands.

    It knows no normal form and no completion rule. What is false in the model does not follow. In OWL EL the model is
    canonical, so what is true of the instance does follow.
    """

    def __init__(self, axioms, root, individuals):
        self.elements = {"root", *individuals}
        self.members, self.edges, self.clash = set(), set(), False
        self.require("root", root)
        while True:
            size = len(self.elements), len(self.members), len(self.edges)
            for axiom in axioms:
                self.repair(*axiom)
            if self.clash or size == (len(self.elements), len(self.members), len(self.edges)):
                break

    def successors(self, x, role):
        return {y for source, r, y in self.edges if source == x and r == role}

    def holds(self, x, expression):
        match expression:
            case "owl:Thing":
                return True
            case "ObjectIntersectionOf", *parts:
                return all(self.holds(x, part) for part in parts)
            case "ObjectUnionOf", *parts:
                return any(self.holds(x, part) for part in parts)
            case "ObjectOneOf", *individuals:
                return x in individuals
            case "ObjectSomeValuesFrom", role, filler:
                return any(self.holds(y, filler) for y in self.successors(x, role))
            case "ObjectHasValue", role, individual:
                return (x, role, individual) in self.edges
        assert isinstance(expression, str)
        return (x, expression) in self.members

    def require(self, x, expression):
        match expression:
            case "owl:Nothing":
                self.clash = True
            case "ObjectIntersectionOf", *parts:
                for part in parts:
                    self.require(x, part)
            case "ObjectUnionOf", first, *_:
                self.require(x, first)
            case "ObjectComplementOf", other:
                self.clash |= self.holds(x, other)
            case "ObjectSomeValuesFrom", role, filler:
                self.elements.add(expression)
                self.edges.add((x, role, expression))
                self.require(expression, filler)
            case "ObjectAllValuesFrom", role, filler:
                for y in self.successors(x, role):
                    self.require(y, filler)
            case "ObjectHasValue", role, individual:
                self.edges.add((x, role, individual))
            case "ObjectHasSelf", role:
                self.edges.add((x, role, x))
            case _:
                assert isinstance(expression, str)
                self.members.add((x, expression))

    def repair(self, *axiom):
        for x in list(self.elements):
            match axiom:
                case "SubClassOf", lower, upper if self.holds(x, lower):
                    self.require(x, upper)
                case "EquivalentClasses", one, other if self.holds(x, one) or self.holds(x, other):
                    self.require(x, ("ObjectIntersectionOf", one, other))
                case "DisjointClasses", *parts:
                    self.clash |= any(self.holds(x, a) and self.holds(x, b) for a, b in combinations(parts, 2))
                case "SubObjectPropertyOf", lower, upper:
                    self.include(x, [lower] if isinstance(lower, str) else lower[1:], upper)
                case "EquivalentObjectProperties", one, other:
                    self.include(x, [one], other)
                    self.include(x, [other], one)
                case "TransitiveObjectProperty", role:
                    self.include(x, [role, role], role)
                case "ReflexiveObjectProperty", role:
                    self.edges.add((x, role, x))
                case "ObjectPropertyDomain", role, domain if self.successors(x, role):
                    self.require(x, domain)
                case "ObjectPropertyRange", role, range_:
                    self.require(x, ("ObjectAllValuesFrom", role, range_))
                case "ClassAssertion", expression, individual:
                    self.require(individual, expression)
                case "ObjectPropertyAssertion", role, source, target:
                    self.edges.add((source, role, target))
                case "NegativeObjectPropertyAssertion", role, source, target:
                    self.clash |= (source, role, target) in self.edges
                case "DifferentIndividuals", *individuals:
                    self.clash |= len(set(individuals)) < len(individuals)

    def include(self, x, links, upper):
        ends = {x}
        for link in links:
            ends = {y for end in ends for y in self.successors(end, link)}
        self.edges |= {(x, upper, y) for y in ends}
