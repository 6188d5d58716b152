"""Real server processes on loopback: the image's command, and what a crash or a lost client leaves behind."""

import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import psutil
import pytest

from benchmarks.serving import GUNICORN, WAITRESS, Client, serving
from tests.support import SIX_CASES, as_text, parsed_csv, random_cases, wait_until

LARGE = as_text(random_cases(1, 300_000)).encode()


def dockerfile_command(instruction):
    text = (Path(__file__).parents[2] / "Dockerfile").read_text()
    program, *words = json.loads(re.search(rf"^{instruction} (\[.*)$", text, re.MULTILINE)[1])
    return [str(Path(sys.executable).with_name(program)), *words]


def test_the_images_server_command_and_health_check():
    with serving([word.replace("0.0.0.0:8000", "127.0.0.1:{port}") for word in dockerfile_command("CMD")]) as server:
        check = [word.replace("http://127.0.0.1:8000", server.url) for word in dockerfile_command("HEALTHCHECK CMD")]
        subprocess.run(check, check=True)
        client = Client(server.url)
        results = client.post_form("/dataset", paste=SIX_CASES).path
        assert client.fetch(results + "report.pdf").body.startswith(b"%PDF")
        assert len(psutil.Process(server.process.pid).children()) == 2


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_serve_listens_on_loopback_and_its_data_go_when_it_stops_or_the_next_one_starts(tmp_path, stop, request):
    # Under nohup the server would inherit an order to ignore SIGHUP, and rightly obey it.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    with serving(WAITRESS, {"data_dir": tmp_path}) as server:
        connections = psutil.Process(server.process.pid).net_connections()
        assert [connection.laddr.ip for connection in connections if connection.status == "LISTEN"] == ["127.0.0.1"]
        Client(server.url).post_form("/dataset", paste=SIX_CASES)
        server.process.send_signal(stop)
        server.process.wait(60)
    assert len(list(tmp_path.rglob("source"))) == (1 if stop == signal.SIGKILL else 0)
    with serving(WAITRESS, {"data_dir": tmp_path}):
        assert not list(tmp_path.rglob("source"))


def test_two_local_servers_spare_each_others_cookie_and_data(tmp_path):
    with serving(WAITRESS, {"data_dir": tmp_path}) as first:
        client = Client(first.url)
        results = client.post_form("/dataset", paste=SIX_CASES).path
        with serving(WAITRESS, {"data_dir": tmp_path}) as second:
            client.host = second.url.removeprefix("http://")
            client.fetch("/dataset")
        client.host = first.url.removeprefix("http://")
        assert client.fetch(results).status == 200


def test_killed_workers_free_their_slots_and_data_outlive_them_and_a_restart(tmp_path):
    settings = {"data_dir": tmp_path, "large_jobs": 1}
    with serving(GUNICORN, settings) as server, ThreadPoolExecutor(1) as pool:
        client = Client(server.url)
        results = client.post_form("/dataset", LARGE).path
        doomed = pool.submit(client.fetch, results + "choose?bootstrap=yes")
        wait_until(lambda: json.loads(client.fetch(results + "progress").body)["share"] > 0)
        for worker in psutil.Process(server.process.pid).children():
            worker.kill()
        with pytest.raises(ConnectionError):
            doomed.result()
        assert b"Recall of at least 90%" in client.fetch(results + "choose?min_recall=0.9").body
    with serving(GUNICORN, settings) as server:
        client.host = server.url.removeprefix("http://")
        assert b"300,000 cases" in client.fetch(results).body


@pytest.mark.parametrize("command", [GUNICORN, WAITRESS], ids=["gunicorn", "waitress"])
def test_a_dropped_upload_or_download_does_no_harm(command):
    with serving(command, {"large_jobs": 1}) as server:
        client = Client(server.url)
        results = client.post_form("/dataset", LARGE).path
        with client.open(results + "report.csv") as download:
            download.read(1000)
        with socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2]))) as connection:
            head = "POST /api/v1/analyze HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n"
            connection.sendall((head + SIX_CASES).encode())
            connection.shutdown(socket.SHUT_WR)
            assert b"200 OK" not in connection.recv(1000)
        assert client.fetch(results + "thresholds.csv").body.count(b"\n") == 300_001
        assert client.fetch("/api/v1/analyze", [LARGE]).status == 200
        assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("command", [GUNICORN, WAITRESS], ids=["gunicorn", "waitress"])
def test_what_fourfold_did_not_make_is_never_deleted(tmp_path, command):
    others = [tmp_path / folder / "notes.txt" for folder in ("datasets/my-study", "other")]
    for path in others:
        path.parent.mkdir(parents=True)
        path.touch()
        os.utime(path.parent, (0, 0))
    with serving(command, {"data_dir": tmp_path, "keep_minutes": 0.01}) as server:
        Client(server.url).post_form("/dataset", paste=SIX_CASES)
        wait_until(lambda: not list(tmp_path.rglob("source")))
    assert all(path.exists() for path in others)


def test_a_workbooks_cells_stay_out_of_the_log():
    book = openpyxl.Workbook()
    for row in (["label", "score", "born"], [1, 0.9, 987654321], [0, 0.2, 987654321]):
        book.active.append(row)
    book.active["C2"].number_format = "yyyy-mm-dd"
    out = io.BytesIO()
    book.save(out)
    with serving(WAITRESS) as server:
        Client(server.url).post_form("/dataset", out.getvalue())
        assert "987654321" not in server.log.read_text()


@pytest.mark.parametrize("command", [GUNICORN, WAITRESS], ids=["gunicorn", "waitress"])
def test_a_whole_class_gets_its_pdfs_and_bootstraps(command):
    def work(_):
        client = Client(server.url)
        results = client.post_form("/dataset", paste=SIX_CASES).path
        return client.fetch("/report.pdf").body[:4], client.fetch(results + "choose?bootstrap=yes").status

    with serving(command) as server, ThreadPoolExecutor(30) as pool:
        assert list(pool.map(work, range(30))) == [(b"%PDF", 200)] * 30


@pytest.mark.parametrize("command", [GUNICORN, WAITRESS], ids=["gunicorn", "waitress"])
def test_an_oversized_upload_gets_the_message_and_a_large_csv_arrives_whole(command):
    with serving(command, {"max_upload_mb": 8}) as server:
        client = Client(server.url)
        for reply in (client.post_form("/dataset", LARGE * 9), client.fetch("/api/v1/analyze", [LARGE * 9])):
            assert (reply.status, b"8 MB for a file" in reply.body) == (413, True)
        _, table = parsed_csv(client.fetch("/api/v1/analyze?format=csv", [LARGE]).body)
        assert len(table) == 300_000


def test_ten_scores_and_four_clients_need_few_descriptors_and_deleted_data_are_let_go():
    rng = np.random.default_rng(1)
    columns = {f"s{number}": rng.random(60_000) for number in range(10)}
    data = pl.DataFrame({"label": rng.random(60_000) < 0.3, **columns}).write_csv().encode()
    with serving(["sh", "-c", 'ulimit -n 128; exec "$@"', "sh", *WAITRESS]) as server, ThreadPoolExecutor(4) as pool:
        client = Client(server.url)
        process = psutil.Process(server.process.pid)
        check = client.post_form("/dataset", data).path
        results = client.post_form(check + "check", **{"doubt-0": "10", "label-0": "positive"}).path.rpartition("/")[0]
        paths = [f"{results}/?threshold={number / 60}&score={number % 10 + 1}" for number in range(60)]
        assert {reply.status for reply in pool.map(client.fetch, paths)} == {200}
        assert b"10 tests" in client.fetch(results + "/compare").body
        client.post_form("/dataset/delete")
        wait_until(lambda: not any("result-" in mapping.path for mapping in process.memory_maps()))
