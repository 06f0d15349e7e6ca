"""The RDF, RDFS and OWL terms that deixis knows, written as in N-Triples."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}


def term(name: str) -> str:
    """The N-Triples form of a name such as `rdfs:label`."""
    prefix, local = name.split(":")
    return f"<{PREFIXES[prefix]}{local}>"


def is_standard(name: str) -> bool:
    return name.startswith((f"<{RDF}", f"<{RDFS}", f"<{OWL}"))


TYPE = term("rdf:type")
SUBCLASS = term("rdfs:subClassOf")
SUBPROPERTY = term("rdfs:subPropertyOf")
DOMAIN = term("rdfs:domain")
RANGE = term("rdfs:range")
LABEL = term("rdfs:label")
THING = term("owl:Thing")
NOTHING = term("owl:Nothing")
MEMBERSHIP_PATTERN = r"^<http://www\.w3\.org/1999/02/22-rdf-syntax-ns#_[1-9][0-9]*>$"
