import multiprocessing
import pickle
import signal
import threading
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from support import HOSTILE, WINDOW, links, make_papers, papers_with_text

import forelink

SPLIT = {"until": 2008, "horizon": 3}


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


@pytest.mark.filterwarnings("ignore::forelink.ForelinkWarning")
def test_python_and_the_command_line_agree(study, files, command):
    command("ingest", "s", files[0], "--vocab", files[1])
    command(
        "train",
        "s",
        *WINDOW,
        "--model",
        "trp",
        "--windows",
        2,
        "--epochs",
        1,
        "--recipe",
        "paper",
        "--risk",
        "pn",
    )
    command("train", "s", *WINDOW, "--seed", 2)
    Path("pairs.csv").write_text("term_a,term_b\nTerm001,Term200\nTerm001,Term002\nTerm001,None such\n")
    new_term = ["--new-term", "X", "--description", "family3 shape1"]
    for frame, flags in [
        (study.predict(), []),
        (study.predict(top=500, rank="likely"), ["--top", 500, "--rank", "likely"]),
        (
            study.predict(["Alias5", "Term006"], keep=["hubs"]),
            ["--term", "Alias5", "--term", "Term006", "--keep", "hubs"],
        ),
        (study.predict(as_of=2006, sort="surprise"), ["--as-of", 2006, "--sort", "surprise"]),
        (study.predict(new_terms={"X": "family3 shape1"}), new_term),
        (study.predict(new_terms="X", like=["Term005"]), ["--new-term", "X", "--like", "Term005"]),
        (study.predict_pairs(pd.read_csv("pairs.csv")), ["--pairs", "pairs.csv"]),
    ]:
        assert len(frame) > 0
        assert records(frame) == command("predict", "s", *flags)
    assert study.info() == command("info", "s")
    assert study.explain("Term001", "Term200").fields == command("explain", "s", "Term001", "Term200")
    placed = study.explain("X", "Term031", new_terms={"X": "family3 shape1"})
    assert placed.fields == command("explain", "s", "X", "Term031", *new_term)
    assert set(placed.bridges["papers_with_a"]) == {0}
    assert records(study.backtest(**SPLIT)) == command("backtest", "s", *WINDOW)
    paper = command("backtest", "s", *WINDOW, "--protocol", "paper", "--model", "walk")
    assert records(study.backtest("walk", protocol="paper", **SPLIT)) == paper


def test_records_and_frames_are_read_as_files_are(files):
    papers = papers_with_text()
    frame = pd.DataFrame(papers)
    forms = [
        files[0],
        iter(papers),
        frame,
        frame.astype({"id": float, "year": float}).set_index("id"),
        frame.assign(terms=frame["terms"].map(np.array), year=pd.to_datetime(frame["year"], format="%Y")),
        frame.assign(terms=frame["terms"].str.join("|"), doi=pd.NA).rename(
            columns={"year": "Publication Year"}
        ),
    ]
    infos = []
    for form in forms:
        study = forelink.Study()
        assert study.ingest(form)["added"] == len(papers)
        assert study.ingest(files[0])["added"] == 0
        infos.append(study.info())
    assert all(info == infos[0] for info in infos)


def test_bad_records_are_counted_or_named():
    study = forelink.Study()
    with pytest.warns(
        forelink.ForelinkWarning, match="^the data frame has 1 record with no usable year"
    ) as heard:
        summary = study.ingest(pd.DataFrame({"year": [2001, None], "terms": [{"a", "b"}, np.nan]}))
    assert (summary["records"], sum(summary["left_out"].values()), heard[0].filename) == (2, 1, __file__)
    with pytest.raises(
        forelink.ForelinkError, match=r"^the list of records has no year key \(found: terms\)"
    ):
        study.ingest([{"terms": ["a"]}])
    with pytest.raises(forelink.UsageError, match="record 2 is a int"):
        study.ingest([{"year": 2001}, 5])
    with pytest.raises(forelink.UsageError, match="empty"):
        study.ingest(pd.DataFrame())
    assert study.info()["papers"] == 1


def test_wrong_calls_say_what_to_do(study):
    with pytest.raises(forelink.ForelinkError, match="does not exist"):
        forelink.Study.open("absent")
    with pytest.raises(forelink.UntrainedError):
        forelink.Study().predict()
    with pytest.raises(forelink.ShortHistoryError) as caught:
        study.backtest(horizon=9)
    assert type(pickle.loads(pickle.dumps(caught.value))) is forelink.ShortHistoryError
    with pytest.raises(TypeError, match="Did you mean 'types'"):
        study.predict(type="drug")
    with pytest.raises(TypeError, match="top cannot be 'ten'"):
        study.predict(top="ten")
    for query in ({"top": -1}, {"rank": "best"}, {"as_of": "soon"}, {"term": []}):
        with pytest.raises(ValueError, match=r"not|empty"):
            study.predict(**query)
    with pytest.raises(forelink.UsageError, match=r"until takes a year .* from 1000 to 20"):
        study.train(until=9999)
    with pytest.raises(forelink.UsageError, match="threads takes a whole number from 1 to 512"):
        forelink.Study(threads=1000)
    with pytest.raises(forelink.UsageError, match="memory takes a size of 64M or more"):
        forelink.Study(memory="1M")
    with pytest.raises(forelink.ForelinkError, match="no CUDA back end"):
        forelink.Study(device="cuda")
    with forelink.Study("new") as empty:
        pass
    assert not Path("new").exists()
    with pytest.raises(forelink.UsageError, match="closed"):
        empty.info()


def test_a_loaded_model_is_dropped_when_another_program_changes_the_study(files, command):
    study = forelink.Study("s")
    study.ingest(files[0])
    study.train(**SPLIT)
    first = study.predict()
    command("train", "s", *WINDOW, "--seed", 5)
    assert records(study.predict()) == command("predict", "s") != records(first)


def test_embeddings_have_a_row_for_each_term(study):
    terms = study.terms()
    assert terms["links"].is_monotonic_decreasing
    for kind in ("graph", "text", "trp"):
        vectors = study.embeddings(kind)
        assert (vectors.dtype, len(vectors)) == (np.float32, len(terms))
    text = pd.DataFrame(study.embeddings("text"), terms["name"])
    assert text.loc["Term010"] @ text.loc["Term013"] > 0.9 > text.loc["Term010"] @ text.loc["Term050"]


def test_a_scoring_function_is_a_row_of_the_backtest(study):
    graphs = set()

    def allocation(graph, a, b):
        graphs.add(graph)
        assert not graph.links[a, b].any()
        return ((graph.links / graph.degrees) @ graph.links).toarray()[a, b]

    rng = np.random.default_rng(0)
    scores = {
        "degrees": lambda graph, a, b: graph.degrees[a] * graph.degrees[b],
        "allocation": allocation,
        "lots": lambda graph, a, b: rng.normal(size=len(a)),
    }
    table = study.backtest(scores=scores, **SPLIT).set_index("model")
    assert records(table.loc[["degrees"]]) == records(table.loc[["degree_product"]])
    assert table.loc["allocation", "auc"] == pytest.approx(table.loc["resource_allocation", "auc"], abs=1e-4)
    assert table.loc["lots", "auc"] == pytest.approx(0.5, abs=0.05)
    (graph,) = graphs
    known = {
        tuple(sorted(pair))
        for pair in zip(*(graph.names[side] for side in graph.links.nonzero()), strict=True)
    }
    assert known == links(papers_with_text(), 2008)
    assert graph.paper_years.max() == graph.link_years.max() == 2008


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda graph, a, b: 1 / 0, ZeroDivisionError, "division"),
        (lambda graph, a, b: [1], forelink.UsageError, "one for each"),
        (lambda graph, a, b: 1e-60 * a * b, forelink.UsageError, "mostly tie"),
        (lambda graph, a, b: a * np.nan, forelink.ForelinkError, "not a number"),
    ],
)
def test_a_failing_function_fails_the_backtest(study, function, error, message):
    with pytest.raises(error, match=message):
        study.backtest(scores={"mine": function}, **SPLIT)


def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c():
    steps = []
    study = forelink.Study(progress=lambda step, done: steps.append((step, done)))
    study.ingest(make_papers())
    steps.clear()

    def interrupt():
        # It can only count while the call is under way if that has let go of the GIL.
        while len(steps) < 12:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        study.train("trp", epochs=10_000, **SPLIT)
    assert all(0 <= done <= 1 for _, done in steps)
    assert study.info()["models"] == []
    assert study.train(**SPLIT)["model"] == "walk"


def first_row(path):
    return forelink.Study.open(path, threads=2).predict()["term_a"][0]


def test_a_forked_process_can_use_threads(study):
    expected = first_row(study.path)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(first_row, [study.path]).get(timeout=300) == expected


def test_plots_show_the_figures_and_leave_names_as_text(study):
    plot = forelink.plot
    rows = study.predict(HOSTILE).replace(HOSTILE, r"$\oops$")
    assert [bar.get_width() for bar in plot.forecast(rows).patches] == list(rows["probability"])
    assert sum(bar.get_height() for bar in plot.papers_by_year(study).patches) == 2400
    table = study.backtest(**SPLIT)
    assert plot.precision(table).lines[0].get_ydata()[1] == table["p@1000"][0]
    assert plot.calibration(table).lines[0].get_label() == "walk"
    explanation = study.explain(HOSTILE, rows["term_b"][0])
    assert len(plot.drivers(explanation).patches) == len(explanation.drivers)
    assert sum(plot.history(explanation).lines[0].get_ydata()) == explanation.fields["a"]["papers"]
    assert [text.get_text() for text in plot.embeddings(study, "Term100", most=30).texts] == ["Term100"]
    for number in plt.get_fignums():
        plt.figure(number).savefig("plot.png")
    plt.close("all")
    assert "<img" not in explanation._repr_html_()
    assert set(explanation.papers["with"]) == set(explanation.bridges["term"])


def test_terms_are_merged_and_split_and_the_next_query_answers(files, caplog):
    with forelink.Study() as study, caplog.at_level("INFO", "forelink"):
        study.ingest(files[0], vocab=files[1])
        study.train(**SPLIT)
        study.predict("Term011")
        assert study.concepts().empty
        assert study.merge_terms("Term010", "Term011")["number"] == 1
        assert set(study.predict("Term011")["term_a"]) == {"Term010"}
        assert "Trained the walk model again" in caplog.text
        assert sorted(study.concepts("Term011", until=2008)["spellings"][0]) == ["Term010", "Term011"]
        study.split_term("Term011")
        assert set(study.predict("Term011")["term_a"]) == {"Term011"}
        study.undo_term_decision(2)
        assert list(study.term_decisions()["decision"]) == ["merge"]
