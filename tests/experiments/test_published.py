"""What the manual shows of the experiments is made from the committed results, and from nothing else."""

import html
import re
import runpy
from dataclasses import replace

import pytest
from conftest import ROOT

from deixis.experiments.cells import Cell, hardware
from deixis.experiments.plots import accuracy_by_size
from deixis.experiments.results import Results
from deixis.experiments.tables import tables_of

PUBLISH = runpy.run_path(ROOT / "docs/results/publish.py")
RESULTS = Results.read(PUBLISH["COMMITTED"])


@pytest.mark.parametrize("page", PUBLISH["PAGES"], ids=lambda page: page.name)
def test_the_pages_show_the_committed_results(page):
    text = page.read_text(encoding="utf-8")
    assert text == PUBLISH["filled"](text, RESULTS), "run python docs/results/publish.py"


def test_the_plot_shows_the_committed_results():
    (drawn,) = re.findall("<dc:description>(.*)</dc:description>", PUBLISH["PLOT"].read_text(encoding="utf-8"))
    assert html.unescape(drawn) == accuracy_by_size(RESULTS).figures


def test_the_results_are_as_written_and_quote_no_data_or_path():
    text = PUBLISH["COMMITTED"].read_bytes()
    assert text == RESULTS.to_json()
    assert set(re.findall(rb'"[^"]*://[^"]*"|"/[^"]*"', text)) <= {
        b'"<http://dbpedia.org/ontology/%s>"' % name for name in (b"Scientist", b"University", b"Award")
    }


def test_all_cells_of_a_dataset_had_the_same_pairs_time_and_processor():
    for dataset in RESULTS.languages:
        results = [result for cell, result in RESULTS.finished.items() if cell.dataset == dataset]
        assert len({result["digest"] for result in results}) <= 1
        assert len({result["minutes"] for result in results if "minutes" in result}) <= 1
        assert len({hardware(result) for result in results if result.get("curve")}) <= 1


def test_a_table_says_so_if_its_models_were_trained_on_different_processors():
    def notes_after_moving(model):
        cell = Cell("el40", model)
        moved = RESULTS.finished[cell] | {"machine": {"device": "aarch64", "processor": "apple-m1"}}
        return tables_of(replace(RESULTS, finished=RESULTS.finished | {cell: moved}))["el"].notes

    (note,) = notes_after_moving("lstm")
    assert "el40 were trained on aarch64 (apple-m1) and " in note
    assert not notes_after_moving("nearest")


def test_the_page_can_be_made_before_the_transformer_has_run():
    finished = {cell: result for cell, result in RESULTS.finished.items() if cell.model != "transformer"}
    page = PUBLISH["filled"]("<!-- results: transformer -->\n<!-- end -->", replace(RESULTS, finished=finished))
    assert "has not run yet" in page
