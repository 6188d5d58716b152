import errno
import io
import os
import random
import shutil
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from fourfold.settings import MEGABYTE, BadSetting
from fourfold.web.store import NotKept, Origin, Sender, Store
from tests.support import SIX_CASES, analyse, as_text, export, random_cases, two_scores, wait_until


def datasets(tmp_path):
    return [path for path in (tmp_path / "data" / "datasets").iterdir() if path.is_dir()]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "data" / "datasets", most_bytes=3 * MEGABYTE, keep_seconds=3600)


def add(store, earlier=None, owner="ann"):
    origin = Origin("Pasted data", is_editable=True, family=earlier.family if earlier else "")
    return store.add(Sender(owner, "an address"), [io.BytesIO(SIX_CASES.encode())], origin)


def expire(store, dataset):
    os.utime(dataset.path, (0, 0))
    store.sweep()


@pytest.mark.parametrize("is_expired", [False, True])
@pytest.mark.parametrize("chosen", range(3))
def test_deleting_any_member_deletes_its_family_and_no_other(store, tmp_path, chosen, is_expired):
    first = add(store)
    second = add(store, first)
    family = [first, second, add(store, second)]
    unrelated = add(store)
    assert {member.family for member in family} == {first.id}
    if is_expired:
        expire(store, family[chosen])
    store.delete("a stranger", family[chosen].id)
    assert (store.count("ann"), len(datasets(tmp_path))) == (2, 3 if is_expired else 4)
    store.delete("ann", family[chosen].id)
    assert (store.count("ann"), datasets(tmp_path)) == (1, [unrelated.path])
    for member in family:
        with pytest.raises(NotKept):
            store.open("ann", member.id)


def test_a_dataset_left_by_version_0_2_0_opens_and_starts_a_family(store, tmp_path):
    old = add(store)
    (old.path / "origin").write_text('{"name": "old.csv", "is_editable": false, "added": [], "sheets": []}')
    opened = store.open("ann", old.id)
    assert (opened.origin.name, opened.family) == ("old.csv", old.id)
    store.delete("ann", add(store, opened).id)
    assert not datasets(tmp_path)


def cached_result(store, dataset):
    """A result so large that it is mapped, in a cycle as a page's report is."""

    def compute():
        result = {"scores": np.zeros(250_000)}
        result["itself"] = result
        return result

    return store.cache.remember(dataset.path, "key", compute, wait_for_turn=lambda: False)


@pytest.mark.parametrize(
    "remove",
    [
        lambda store, dataset: store.delete("ann", dataset.id),
        lambda store, dataset: store.delete("ann"),
        expire,
        lambda store, dataset: store.quota.make_room(2 * MEGABYTE),
    ],
    ids=["delete", "delete all", "expiry", "quota"],
)
def test_a_mapped_result_is_released_before_its_file_goes(store, tmp_path, monkeypatch, remove):
    dataset = add(store)
    cached_result(store, dataset)
    scores = weakref.ref(cached_result(store, dataset)["scores"])
    assert not scores().flags.owndata

    def as_on_windows(operation):
        def guarded(path, *arguments, **options):
            if scores() is not None and dataset.path in (path, path.parent):
                raise PermissionError
            return operation(path, *arguments, **options)

        return guarded

    monkeypatch.setattr(Path, "rename", as_on_windows(Path.rename))
    monkeypatch.setattr(Path, "unlink", as_on_windows(Path.unlink))
    remove(store, dataset)
    assert not list(tmp_path.rglob("result-*"))


def test_deleting_a_dataset_keeps_the_results_of_another_mapped(store):
    kept = add(store)
    cached_result(store, kept)
    result = cached_result(store, kept)
    store.delete("ann", add(store).id)
    assert cached_result(store, kept) is result


def test_a_dataset_is_private_to_its_browser_and_the_button_deletes_it(app, visit, tmp_path):
    owner, stranger = visit(app), visit(app)
    path, strangers = owner.keep(SIX_CASES), stranger.keep(SIX_CASES)
    assert [stranger.get(path + part).status_code for part in ("", "data", "report.csv", "charts/roc.svg")] == [410] * 4
    assert "no longer kept" in stranger.post("/dataset", kept=path.split("/")[2]).text
    assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700
    owner.post("/dataset/delete")
    assert (owner.get(path).status_code, stranger.get(strangers).status_code, len(datasets(tmp_path))) == (410, 200, 1)


def test_use_keeps_a_dataset_and_an_hour_without_ends_it(visitor, tmp_path):
    path = visitor.keep(SIX_CASES)
    (kept,) = datasets(tmp_path)
    os.utime(kept, (time.time() - 3500,) * 2)
    assert visitor.get(path).status_code == 200
    assert kept.stat().st_mtime > time.time() - 100
    os.utime(kept, (time.time() - 3700,) * 2)
    assert visitor.get(path).status_code == 410


def test_expired_data_and_abandoned_drafts_go_without_any_request(make_app, visit, tmp_path):
    visitor = visit(make_app(keep_minutes=0.02))
    (tmp_path / "data" / "datasets" / "draft-0123456789abcdef").mkdir()
    visitor.keep(SIX_CASES)
    assert datasets(tmp_path)
    wait_until(lambda: not datasets(tmp_path))


def test_a_full_store_refuses_new_data_keeps_the_paste_and_evicts_no_one(make_app, visit, tmp_path):
    app = make_app(max_store_mb=0.2)
    paste = as_text(random_cases(1, 5500))
    first, second = visit(app), visit(app)
    second.client.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    path = first.keep(paste)
    refused = second.post("/dataset", paste=paste)
    assert (refused.status_code, paste in refused.text) == (507, True)
    assert first.get(path).status_code == 200
    assert sum(file.stat().st_size for kept in datasets(tmp_path) for file in kept.iterdir()) <= 200_000
    first.post("/dataset/delete")
    assert second.post("/dataset", paste=paste).status_code == 200


def test_a_disk_that_fills_midway_leaves_nothing_behind(visitor, tmp_path, monkeypatch):
    def copy_half(source, out, length):
        out.write(source.read(20))
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", copy_half)
    reply = visitor.post("/dataset", paste=SIX_CASES)
    assert (reply.status_code, "no room" in reply.text, SIX_CASES in reply.text) == (507, True, True)
    assert not datasets(tmp_path)


def test_the_secret_key_is_random_and_outlives_a_restart(make_app, tmp_path):
    assert make_app().secret_key == make_app().secret_key != make_app(data_dir=str(tmp_path / "other")).secret_key


def test_someone_elses_directory_is_refused(make_app, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 12345)
    with pytest.raises(BadSetting, match="another user"):
        make_app()


def test_deleting_one_dataset_spares_another_tabs_and_says_so(visitor):
    first, second = visitor.keep(SIX_CASES), visitor.keep(SIX_CASES)
    button = BeautifulSoup(visitor.get(first).text, "html.parser").select_one(".privacy button")
    reply = visitor.post("/dataset/delete", **{button.get("name", "unnamed"): button.get("value", "")})
    assert (visitor.get(first).status_code, visitor.get(second).status_code) == (410, 200)
    assert "still has 1 other dataset" in reply.text
    assert "have been deleted" not in visitor.get(reply.request.full_path).text


def test_a_directory_removed_meanwhile_comes_back_private(visitor, tmp_path):
    for use in (lambda: visitor.post("/dataset", paste=SIX_CASES), lambda: visitor.get("/report.pdf")):
        shutil.rmtree(tmp_path / "data")
        assert use().status_code == 200
        assert (tmp_path / "data").stat().st_mode & 0o777 == 0o700


def test_a_directory_that_cannot_be_written_is_named_and_fails_the_health_check(visitor, tmp_path):
    shutil.rmtree(tmp_path / "data" / "datasets")
    (tmp_path / "data" / "datasets").touch()  # permissions would not stop root
    reply = visitor.post("/dataset", paste=SIX_CASES)
    assert (reply.status_code, "FOURFOLD_DATA_DIR" in reply.text, SIX_CASES in reply.text) == (503, True, True)
    assert (visitor.get("/health").status_code, visitor.get("/").status_code) == (503, 200)


def test_one_visitor_cannot_fill_the_store(make_app, visit):
    app = make_app(max_store_mb=1)
    paste = as_text(random_cases(1, 4000))
    greedy, other = visit(app), visit(app)
    paths = [greedy.keep(paste) for _ in range(2)]
    assert greedy.post("/dataset", paste=paste).status_code == 507
    assert other.post("/dataset", paste=paste).status_code == greedy.get(paths[0]).status_code == 200


def test_a_full_store_still_lets_people_change_how_their_data_are_read(make_app, visit):
    app = make_app()
    visitor = visit(app)
    path = visitor.keep("y,p,site\n1,.9,a\n0,.2,a\n1,.4,b\n0,.6,b\n")
    app.extensions["fourfold"].store.quota.most = 0
    assert "By “site”" in visitor.post(path + "group", group_column="site").text


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + bytes(40) + data[139:]]
)
def test_a_damaged_result_is_worked_out_again(visitor, tmp_path, damage):
    url = visitor.keep(as_text(random_cases(1))) + "report.csv"
    before = visitor.get(url).data
    results = list(tmp_path.rglob("result-*"))
    for path in results:
        path.write_bytes(damage(path.read_bytes()))
    assert (len(results) > 2, visitor.get(url).data) == (True, before)


def test_a_dataset_left_by_version_0_1_0_opens(visitor, tmp_path):
    path = visitor.keep(SIX_CASES)
    (kept,) = datasets(tmp_path)
    for old in (*kept.glob("result-*"), *kept.glob("from-*")):
        old.unlink()
    (kept / "origin").write_text('{"name": "old.csv", "is_editable": false}')
    (kept / "reading-0123456789").write_text('{"label_column": ["label"], "positive": ["0"], "count_column": ["none"]}')
    url = path.rsplit("/", 2)[0] + "/0123456789/"
    assert "0.3333" in visitor.get(url, threshold="0.5").text
    for view in ("choose", "compare", "data"):
        assert visitor.get(url + view, prevalence="0.1").status_code == 200


CHOICES = {
    "threshold": ["0.3", "youden", "f1", "0.6"],
    "direction": ["higher", "lower"],
    "beta": ["1", "2"],
    "confidence": ["0.95", "0.8"],
    "interval": ["exact", "wilson"],
    "prevalence": ["", "0.02", "0.3"],
    "volume": ["1000", "50"],
    "capacity": ["", "10"],
    "max_flagged": ["", "0.1"],
    "max_fpr": ["", "0.1", "0.3"],
    "min_recall": ["", "0.6", "0.9"],
    "min_specificity": ["", "0.8"],
    "min_precision": ["", "0.5"],
    "cost_fp": ["1", "7"],
    "cost_fn": ["2", "9"],
    "bands": ["", "3", "5"],
    "cut": ["", "0.5"],
    "bootstrap": ["no", "yes"],
    "probabilities": ["no", "yes"],
}


def test_cached_results_equal_fresh_ones_over_a_walk_through_the_options(visitor):
    labels, scores = two_scores(1, 60)
    rng = random.Random(1)
    text = as_text(zip(labels.astype(int), *scores.values(), "xy" * 30, strict=True), "y,a,b,site")
    reading = {"label_column": "y", "score_column": ["a", "b"], "group_column": "site"}
    path = visitor.keep(text, **reading)
    query = {name: texts[0] for name, texts in CHOICES.items()}
    walk = [name for _ in range(4) for name in rng.sample(list(CHOICES), len(CHOICES))]
    for name in walk:
        query[name] = rng.choice([text for text in CHOICES[name] if text != query[name]])
        given = query | ({"probabilities": "no"} if query["direction"] == "lower" else {})
        given = {option: text for option, text in given.items() if text}
        cached = visitor.get(path + "report.csv", **given).data
        fresh = export(analyse(text, **reading, **given), "csv")
        assert cached.replace(b"Pasted data", b"a file") == fresh, name
