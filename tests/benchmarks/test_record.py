from tests.benchmarks import record
from tests.benchmarks.timing import Row, timing


def runs(*times):
    return [Row("click", time, 100, goal=0.5) for time in times]


def test_a_row_regresses_when_it_passes_its_figure_by_more_than_the_noise():
    recorded = {"click": record.Figure.of(runs(64, 60, 58))}
    assert recorded["click"].line("click") == "| click | 60 ms | 100 ms |  | 0.60 | 0.06 | 0.5, missed |"
    assert record.regressions(runs(30, 66, 67), recorded) == runs(67)


def test_runs_that_agree_by_chance_keep_the_noise_of_their_rounds():
    assert record.Figure.of(runs(*[timing([40, 50, 60, 70, 80])] * 3)).noise > 0.1


def test_the_manual_shows_the_recorded_figures():
    assert record.table(record.load()) + "\n" in record.MANUAL.read_text()
