"""OWL ontologies: the axioms, their readers, the normaliser and the taxonomy."""
