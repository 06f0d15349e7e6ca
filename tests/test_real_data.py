"""Published files, against the answers of other reasoners."""

import gzip

import pytest

import deixis


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("lubm1", ["lubm/univ-bench.owl", "lubm/lubm1.nt.gz"]),
        ("physicists", ["dbpedia/dbpedia_2016-10.owl.gz", "dbpedia/physicists.nq.gz"]),
    ],
)
def test_rdfs(real_data, name, files):
    found = deixis.reason(*(real_data / file for file in files))
    named = {" ".join(triple) + " ." for triple in found if all(term[0] == "<" for term in triple)}
    assert named == set(gzip.decompress((real_data / f"expected/{name}.nt.gz").read_bytes()).decode().splitlines())


def test_lubm1_gives_the_papers_examples(real_data):
    dataset = deixis.rdf_dataset(
        real_data / "lubm/lubm1.nt.gz", schema=real_data / "lubm/univ-bench.owl", context="none"
    )
    examples = [*dataset.train, *dataset.valid, *dataset.test]
    assert (len(examples), max(len(e.input) for e in examples), max(len(e.target) for e in examples)) == (
        17_189,
        733,
        59,
    )
