"""RDF, N3 and axiom text, in and out."""
