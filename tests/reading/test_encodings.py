"""Text in the encodings that spreadsheets save in."""

import io

import pytest

import fourfold
from tests.support import SIX_CASES, analyse, as_keywords, as_text, figures, refusal_of

SITES = {
    "shift_jis": "東京 大阪 京都 横浜 神戸 札幌 仙台 福岡 広島 千葉 奈良 長崎 金沢 熊本 岡山 さいたま",
    "gbk": "男 女",
    "big5": "台北 高雄 臺中 新竹 花蓮 桃園",
    "euc_kr": "서울 부산 대구 인천 광주",
    "cp1250": "Łódź Kraków Gdańsk Wrocław",
    "cp1251": "Москва Казань Пермь Омск",
}
WESTERN = "Zürich Málaga Besançon Århus é ½ Größe informação µg/L °C € l’été SÃO"


def with_sites(sites):
    rows = [(label, 0.2 + label / 2, site) for site in sites.split() for label in (0, 1)]
    return as_text(rows, "label,score,site")


@pytest.mark.parametrize(
    ("encoding", "sites"), [("cp1252", WESTERN), ("utf-8", "東京 é"), ("utf-16", "東京 é"), ("utf-32", "東京 é")]
)
def test_western_and_unicode_text_needs_no_question(encoding, sites):
    assert set(analyse(with_sites(sites).encode(encoding), group_column="site").groups) == set(sites.split())


@pytest.mark.parametrize("encoding", SITES)
def test_other_scripts_are_asked_about_with_samples_and_never_merged(encoding):
    sites = SITES[encoding].split()
    data = with_sites(SITES[encoding]).encode(encoding)
    (problem,) = refusal_of(data, group_column="site").problems
    right = next(answer for answer in problem.answers if ", ".join(sites[:2]) in answer.text)
    assert set(analyse(data, group_column="site", **as_keywords(right.options)).groups) == set(sites)
    garbled = analyse(data, group_column="site", group_spellings="keep", **as_keywords(problem.answers[-1].options))
    assert len(garbled.groups) == len(sites)


def test_the_letters_of_an_unused_column_do_not_matter():
    text = with_sites(SITES["shift_jis"])
    assert figures(analyse(text.encode("shift_jis"))) == figures(analyse(text))


def test_a_label_is_not_split_in_two_by_a_mixture_of_encodings():
    rows = "décédé,0.9\nvivant,0.2\ndécédé,0.7\n"
    assert "mixes UTF-8" in str(refusal_of(rows.encode() + rows.encode("cp1252"), positive="décédé"))


def test_a_stated_encoding_overrules():
    text = with_sites("医院 女")  # in GBK, these bytes happen to be valid UTF-8 too
    assert set(analyse(text.encode("gbk"), encoding="GBK", group_column="site").groups) == {"医院", "女"}


def test_among_several_files_one_in_utf8_keeps_its_own_encoding():
    text = "label,score\n阳性,0.9\n阴性,0.2\n"
    files = [io.BytesIO(text.encode(encoding)) for encoding in ("utf-8", "gbk")]
    assert tuple(fourfold.analyze(files, encoding="gbk", positive="阳性").counts) == (2, 0, 0, 2)


@pytest.mark.parametrize("name", ["klingon", "zip", "rot13", "undefined", "ascii"])
def test_an_encoding_that_does_not_fit_is_refused(name):
    assert refusal_of(SIX_CASES + "é,1\n", encoding=name).problems[0].field == "encoding"
