import errno
import json
import shlex
import subprocess
from dataclasses import replace

import pytest
from click.testing import CliRunner

from benchmarks.serving import FOURFOLD
from fourfold.cli import main
from fourfold.exports.formats import FORMATS
from fourfold.web.examples import EXAMPLES
from tests.support import SIX_CASES


def run(command, data=SIX_CASES, **environment):
    return CliRunner().invoke(main, shlex.split(command), data, environment, catch_exceptions=False)


def test_counts_as_text():
    done = run("counts 1 0 31 0")
    assert "3.13%" in done.stdout
    assert "N/A: no actual negatives." in done.stdout


def test_the_example_gives_its_documented_figures():
    report = json.loads(run("analyze - --threshold 0.7 --format json", EXAMPLES["twelve"].text()).stdout)
    areas = [
        report["metrics"][key]["value"] for key in ("roc_auc", "pr_auc", "average_precision", "average_precision_step")
    ]
    assert areas == pytest.approx([0.6571, 0.7566, 0.7831, 0.7763], abs=5e-5)
    assert (report["best"]["f1"]["threshold"], report["best"]["youden"]["threshold"]) == (0.61, 0.76)
    assert report["counts"] == {"tp": 5, "fp": 3, "fn": 2, "tn": 2}


@pytest.mark.parametrize(
    "command",
    [
        "counts 1 2 3 4",
        "analyze -",
        "rates --lr-positive 6 --lr-negative .2 --prevalence 1/4",
        "plan --auc .8 --margin .1 --prevalence 30%",
    ],
)
@pytest.mark.parametrize(
    ("ending", "start"), [("pdf", b"%PDF"), ("csv", b"\xef\xbb\xbf"), ("json", b"{"), ("docx", b"PK")]
)
def test_the_output_file_names_the_format(command, ending, start, tmp_path):
    assert run(f"{command} --output {tmp_path}/report.{ending}").exit_code == 0
    assert (tmp_path / f"report.{ending}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("counts -1 2 3 4", "TP: True positives (TP) must be a whole number"),
        ("analyze - --positive \udce9", "Which label is positive?"),
        ("counts 1 2 3", "Give four counts"),
        ("counts 1 2 3 4 --threshold 1", "No such option"),
        ("analyze no-such-file", "does not exist"),
        ("analyze - --beta 1 --beta 2", "more than once"),
        ("analyze - --direction higher --direction lower", "Give one direction for all"),
        ("analyze - --score-column risk", "--score-column score"),
        ("analyze - --output no/such/place", "Cannot write"),
    ],
)
def test_refusals_exit_with_2(command, message):
    done = run(command)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_options_that_a_question_suggests_answer_it():
    data = "it's bad,0.9\nfine,0.2\nfine,0.6\n"
    suggestion = run("analyze -", data).stderr.splitlines()[2].strip().partition("  ")[0]
    assert json.loads(run(f"analyze - --format json {suggestion}", data).stdout)["input"]["positives"] == 1


def test_the_input_is_never_overwritten(tmp_path):
    (path := tmp_path / "data.csv").write_text(SIX_CASES)
    assert (run(f"analyze {path} --output {path}").exit_code, path.read_text()) == (2, SIX_CASES)


def test_labels_cannot_drive_the_terminal():
    done = CliRunner().invoke(main, ["analyze", "-"], SIX_CASES * 9 + "\x1b]0;title\x07,0.5\n", color=True)
    assert "]0;title" in done.stderr
    assert "\x1b" not in done.stderr


def test_a_bad_setting_is_named():
    assert "FOURFOLD_MAX_ROWS must be a whole number" in run("analyze -", FOURFOLD_MAX_ROWS="lots").stderr


def test_an_ending_that_is_not_written_is_refused(tmp_path):
    done = run(f"counts 1 2 3 4 --output {tmp_path}/report.xlsx")
    assert (done.exit_code, ".xlsx" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("mishap", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_report_that_breaks_off_leaves_the_old_file(tmp_path, monkeypatch, mishap):
    def half(report):
        yield b"section,key"
        raise mishap

    (path := tmp_path / "report.csv").write_text("old")
    monkeypatch.setitem(FORMATS, "csv", replace(FORMATS["csv"], render=half))
    assert run(f"analyze - --output {path}").exit_code
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_the_output_may_be_a_link_and_keeps_its_permissions(tmp_path):
    (real := tmp_path / "real.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(real)
    run(f"counts 1 2 3 4 --output {link}")
    assert (link.is_symlink(), real.stat().st_mode & 0o777, real.read_text()[0]) == (True, 0o600, "{")


def in_shell(command, directory):
    (directory / "scores.csv").write_text(SIX_CASES)
    return subprocess.run(command.replace("fourfold", FOURFOLD), shell=True, cwd=directory, capture_output=True)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("FOURFOLD_MAX_UPLOAD_MB=50000000 fourfold analyze scores.csv", 0),
        ("cat scores.csv | FOURFOLD_MAX_UPLOAD_MB=50000000 fourfold analyze -", 0),
        ("PYTHONIOENCODING=cp1252 fourfold analyze --help", 0),
        ("fourfold analyze - <&-", 2),
        ("fourfold analyze scores.csv >&-", 2),
        ("fourfold analyze scores.csv --output /dev/null", 0),
    ],
)
def test_an_odd_environment_gives_no_traceback(tmp_path, command, status):
    done = in_shell(command, tmp_path)
    assert (done.returncode, b"Traceback" in done.stderr) == (status, False), done.stderr


def test_ctrl_c_while_starting_is_quiet(tmp_path):
    (tmp_path / "click.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    assert in_shell("PYTHONPATH=. fourfold counts 1 2 3 4", tmp_path).stderr == b""
